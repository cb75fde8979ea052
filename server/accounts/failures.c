#include "server/accounts/failures.h"

/* Two slips of the fingers are free. Then the delay doubles, up to 4 seconds. */
enum { FREE_FAILURES = 2, MOST_DOUBLINGS = 4 };

#define FIRST_DELAY (SECOND / 4)
#define FORGIVEN_AFTER (60 * SECOND)

micros login_failures_add(struct login_failures *failures, const struct name *name,
                          unsigned *on_connection, micros now)
{
    size_t place = name_hash(name) % COUNT_OF(failures->by_name);
    if (now - failures->by_name[place].latest > FORGIVEN_AFTER)
        failures->by_name[place].count = 0;
    failures->by_name[place].latest = now;
    unsigned count = ++failures->by_name[place].count;
    if (++*on_connection > count)
        count = *on_connection;
    if (count <= FREE_FAILURES)
        return 0;
    unsigned doublings = count - FREE_FAILURES - 1;
    return FIRST_DELAY * (1U << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS));
}
