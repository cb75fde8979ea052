#include "server/opponents/beliefs.h"

/* About 2 MB, none of which is touched until somebody plays `adaptive`. */
enum { BELIEFS_KEPT = 256 };

struct kept_beliefs {
    size_t length;
    char packed[HABITS_PACKED_LIMIT];
    struct habits habits;
};

static bool holds(const struct kept_beliefs *kept, const struct rules *rules, struct text packed)
{
    return kept->length == packed.length &&
           memcmp(kept->packed, packed.start, packed.length) == 0 &&
           rules_are_equal(&kept->habits.rules, rules);
}

const struct habits *beliefs_unpacked(const struct rules *rules, struct text packed)
{
    static struct kept_beliefs all[BELIEFS_KEPT];
    static size_t unpacked;
    if (packed.length > HABITS_PACKED_LIMIT)
        packed.length = 0;
    for (size_t i = 0; i < unpacked && i < BELIEFS_KEPT; i++) {
        if (holds(&all[i], rules, packed))
            return &all[i].habits;
    }
    struct kept_beliefs *oldest = &all[unpacked++ % BELIEFS_KEPT];
    oldest->length = packed.length;
    memcpy(oldest->packed, packed.start, packed.length);
    habits_unpack(&oldest->habits, rules, (const unsigned char *)packed.start, packed.length);
    return &oldest->habits;
}
