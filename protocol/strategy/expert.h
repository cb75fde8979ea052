/* The strongest shooter. server/README.md gives an account of its method. */
#ifndef PROTOCOL_STRATEGY_EXPERT_H
#define PROTOCOL_STRATEGY_EXPERT_H

#include "protocol/strategy/knowledge.h"

int expert_aim(const struct knowledge *knowledge, struct rng stream);

#endif
