#include "clients/arena/acquaintances.h"

/* As many as a league has players. */
enum { MOST_ACQUAINTANCES = 256 };

struct habits *acquaintance_habits(struct text label, const struct rules *rules)
{
    static struct name names[MOST_ACQUAINTANCES];
    static struct habits habits[MOST_ACQUAINTANCES];
    static size_t met;
    struct name name = {{0}};
    text_to_name(label, &name);
    for (size_t i = 0; i < met && i < MOST_ACQUAINTANCES; i++) {
        if (strcmp(names[i].text, name.text) == 0 && rules_are_equal(&habits[i].rules, rules))
            return &habits[i];
    }
    size_t oldest = met++ % MOST_ACQUAINTANCES;
    names[oldest] = name;
    habits_start(&habits[oldest], rules);
    return &habits[oldest];
}
