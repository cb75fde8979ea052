#include "protocol/strategy/hiding.h"

/* A position that lies along the rim is 1 + RIM_WEIGHT times as likely as one inland. More would
 * cost the expert's own shooter more, but would be a habit worth learning. */
enum { RIM_WEIGHT = 3, MOST_TRIES = 200 };

static int position_weight(const struct rules *rules, struct position position, int length)
{
    int on_rim = 0;
    for (int i = 0; i < length; i++) {
        struct location at = square_location(position_square(position, i));
        on_rim += at.row % (rules->rows - 1) == 0 || at.column % (rules->columns - 1) == 0;
    }
    return length + RIM_WEIGHT * on_rim;
}

static struct position draw_position(const struct rules *rules, int ship, struct rng *rng)
{
    int length = rules->lengths[ship];
    for (;;) {
        struct position position = position_at_random(rules, ship, rng);
        if (rng_below(rng, length * (1 + RIM_WEIGHT)) < position_weight(rules, position, length))
            return position;
    }
}

bool hide_fleet(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    return fleet_complete_with(rules, fleet, rng, draw_position, MOST_TRIES) ||
           fleet_complete(rules, fleet, rng);
}
