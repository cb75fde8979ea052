/* Random fleets. The work is bounded by counts, so a seed gives the same fleet everywhere. */
#ifndef PROTOCOL_RULES_LAYOUT_H
#define PROTOCOL_RULES_LAYOUT_H

#include "protocol/rules/fleet.h"
#include "protocol/rules/rng.h"

/* Whether a legal fleet is found within the effort that a NEW may take. If so, fleet_complete never
 * fails on an empty one. */
bool rules_have_layout(const struct rules *rules);

/* Places the unplaced ships, uniformly over all the ways in which that can be done, or nearly so on
 * a crowded board: see README.md. False, with neither the fleet nor the stream changed, if no way
 * is found. */
bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng);

struct position position_at_random(const struct rules *rules, int ship, struct rng *rng);

/* By restarts, of which it makes `tries` at most, with each position from `draw`: a fleet is as
 * likely as the product of its positions. If it is false, the fleet is as it was. */
typedef struct position position_drawer(const struct rules *rules, int ship, struct rng *rng);
bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries);

#endif
