/* `random` and `hunter` under any rules. Each is an aimer, and takes a few microseconds. */
#ifndef PROTOCOL_STRATEGY_SIMPLE_H
#define PROTOCOL_STRATEGY_SIMPLE_H

#include "protocol/games/rng.h"
#include "protocol/strategy/knowledge.h"

void general_random_aim(const struct knowledge *knowledge, struct rng stream, int count,
                        int *squares);
void general_hunter_aim(const struct knowledge *knowledge, struct rng stream, int count,
                        int *squares);

#endif
