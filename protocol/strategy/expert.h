/* `expert` under any rules. */
#ifndef PROTOCOL_STRATEGY_EXPERT_H
#define PROTOCOL_STRATEGY_EXPERT_H

#include "protocol/games/rng.h"
#include "protocol/strategy/knowledge.h"
#include "protocol/strategy/prior.h"

/* What the model is allowed for a shot that is a turn's only one. */
enum { FULL_EFFORT = 300000 };

/* An aimer, for fleets that are as likely as `prior` says, or all equally so if that is NULL. */
void expert_aim_with_prior(const struct knowledge *knowledge, const struct prior *prior,
                           struct rng stream, int count, int *squares);

#endif
