/* The strongest shooter. server/README.md gives an account of its method. */
#ifndef SERVER_STRATEGY_EXPERT_H
#define SERVER_STRATEGY_EXPERT_H

#include "server/strategy/knowledge.h"

int expert_aim(const struct knowledge *knowledge, struct rng stream);

#endif
