/* Lays out fleets at random, and decides whether a fleet fits its board. README.md describes the
 * methods and how uniform they are.
 *
 * The work is bounded by counting steps and never by a clock, so a seed gives the same fleet on
 * every machine. */
#ifndef PROTOCOL_RULES_LAYOUT_H
#define PROTOCOL_RULES_LAYOUT_H

#include "protocol/rules/fleet.h"
#include "protocol/rules/rng.h"

/* Says whether a legal layout can be found with the effort that starting a game may take. If it
 * can, fleet_complete never fails on an empty fleet under these rules. */
bool rules_have_layout(const struct rules *rules);

/* Places the ships that are not placed yet. Every way of doing so is equally likely, or very nearly
 * so on a crowded board. If no way is found, it returns false and changes neither the fleet nor the
 * random stream. */
bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng);

/* Draws one of the positions that the ship has on an empty board, each with the same chance. */
struct position position_at_random(const struct rules *rules, int ship, struct rng *rng);

typedef struct position position_drawer(const struct rules *rules, int ship, struct rng *rng);

/* Places the ships that are not placed yet, for a caller who prefers some positions to others. Each
 * position comes from `draw`, and the whole fleet is drawn again whenever two ships clash, so a
 * fleet's chance is proportional to the product of its positions' chances. After `tries` failed
 * fleets it returns false, and leaves the fleet as it was. */
bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries);

#endif
