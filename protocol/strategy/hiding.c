#include "protocol/strategy/hiding.h"

/* A position that lies along the rim is 1 + RIM_WEIGHT times as likely as one inland. More would
 * cost the expert's own shooter more, but would be a habit worth learning. */
enum { RIM_WEIGHT = 3 };

static int position_weight(struct position position, int ship)
{
    int on_rim = 0;
    for (int i = 0; i < ship_length(ship); i++) {
        struct location at = square_location(position_square(position, i));
        on_rim += at.row % (BOARD_SIDE - 1) == 0 || at.column % (BOARD_SIDE - 1) == 0;
    }
    return ship_length(ship) + RIM_WEIGHT * on_rim;
}

static struct position draw_position(int ship, struct rng *rng)
{
    for (;;) {
        struct position position = position_at_random(ship, rng);
        if (rng_below(rng, ship_length(ship) * (1 + RIM_WEIGHT)) < position_weight(position, ship))
            return position;
    }
}

void hide_fleet(struct fleet *fleet, struct rng *rng)
{
    fleet_complete_with(fleet, rng, draw_position);
}
