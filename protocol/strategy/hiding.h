/* Where the expert puts its own fleet. */
#ifndef PROTOCOL_STRATEGY_HIDING_H
#define PROTOCOL_STRATEGY_HIDING_H

#include "protocol/rules/fleet.h"

/* Fills an empty fleet. Any legal fleet can come out, but ships lean towards the rim, where a
 * shooter that expects a uniform fleet looks last. */
void hide_fleet(struct fleet *fleet, struct rng *rng);

#endif
