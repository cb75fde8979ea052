#include "protocol/rules/layout.h"

enum { MOST_TRIES = 20000000 };

struct position position_at_random(const struct rules *rules, int ship, struct rng *rng)
{
    return position_numbered(rules, ship, rng_below(rng, position_count(rules, ship)));
}

static bool try_to_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                            position_drawer *draw)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (position_heading(fleet->positions[ship]) != UNPLACED)
            continue;
        fleet->positions[ship] = draw(rules, ship, rng);
        if (fleet_obstacle(rules, fleet, ship, fleet->positions[ship]) != NO_SHIP)
            return false;
    }
    return true;
}

bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries)
{
    /* Drawing only the ship that clashed again would favour crowded fleets. */
    const struct fleet given = *fleet;
    for (; tries > 0; tries--) {
        if (try_to_complete(rules, fleet, rng, draw))
            return true;
        *fleet = given;
    }
    return false;
}

bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    struct rng drawing = *rng;
    if (!fleet_complete_with(rules, fleet, &drawing, position_at_random, MOST_TRIES))
        return false;
    *rng = drawing;
    return true;
}

bool rules_have_layout(const struct rules *rules)
{
    struct rng rng = rng_start(0, STREAM_OWN_FLEET);
    return position_count(rules, 0) > 0 && fleet_complete(rules, &(struct fleet){0}, &rng);
}
