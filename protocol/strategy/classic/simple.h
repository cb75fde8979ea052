/* The two strategies that need no arithmetic. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_SIMPLE_H
#define PROTOCOL_STRATEGY_CLASSIC_SIMPLE_H

#include "protocol/strategy/classic/chart.h"

/* Fires anywhere new. */
int classic_random_aim(const struct chart_of_shots *chart, struct rng stream);

/* Searches on a checkerboard and finishes off what it hits, as a person does. */
int classic_hunter_aim(const struct chart_of_shots *chart, struct rng stream);

#endif
