/* The two strategies that need no arithmetic. */
#ifndef PROTOCOL_STRATEGY_SIMPLE_H
#define PROTOCOL_STRATEGY_SIMPLE_H

#include "protocol/strategy/knowledge.h"

/* Fires anywhere new. */
int random_aim(const struct knowledge *knowledge, struct rng stream);

/* Searches on a checkerboard and finishes off what it hits, as a person does. */
int hunter_aim(const struct knowledge *knowledge, struct rng stream);

#endif
