/* Where the expert puts its own fleet. */
#ifndef PROTOCOL_STRATEGY_HIDING_H
#define PROTOCOL_STRATEGY_HIDING_H

#include "protocol/games/battleship/battleship.h"

/* Fills an empty fleet. Any legal fleet can come out, but ships lean towards the rim, where a
 * shooter that expects a uniform fleet looks last. A fleet too crowded for that is uniform. */
bool hide_fleet(const struct rules *rules, struct fleet *fleet, struct rng *rng);

#endif
