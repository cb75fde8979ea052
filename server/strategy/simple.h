/* The two strategies that need no arithmetic. */
#ifndef SERVER_STRATEGY_SIMPLE_H
#define SERVER_STRATEGY_SIMPLE_H

#include "server/strategy/knowledge.h"

/* Fires anywhere new. */
int random_aim(const struct knowledge *knowledge, struct rng stream);

/* Searches on a checkerboard and finishes off what it hits, as a person does. */
int hunter_aim(const struct knowledge *knowledge, struct rng stream);

#endif
