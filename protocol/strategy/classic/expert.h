/* The strongest shooter. The README of the strategies gives an account of its method. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_EXPERT_H
#define PROTOCOL_STRATEGY_CLASSIC_EXPERT_H

#include "protocol/strategy/classic/sweep.h"

int classic_expert_aim(const struct chart_of_shots *chart, struct rng stream);

/* The same choice, by odds that were worked out elsewhere. `leaning` may be NULL. */
int classic_expert_choose(const struct classic_odds *odds, struct bits unknown,
                          const struct classic_leaning *leaning, struct rng stream);

#endif
