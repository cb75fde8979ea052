/* The strongest shooter. The README of the strategies gives an account of its method. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_EXPERT_H
#define PROTOCOL_STRATEGY_CLASSIC_EXPERT_H

#include "protocol/strategy/classic/chart.h"

int classic_expert_aim(const struct chart_of_shots *chart, struct rng stream);

#endif
