/* The computer players that think. A shot depends only on the knowledge and the stream given,
 * and is worked out in whole numbers with a counted amount of work: it is the same everywhere. */
#ifndef PROTOCOL_STRATEGY_STRATEGY_H
#define PROTOCOL_STRATEGY_STRATEGY_H

#include "protocol/strategy/knowledge.h"

struct strategy {
    const char *name;
    /* A square not fired at yet. `stream` is at its start, and the same for each shot of a game. */
    int (*aim)(const struct knowledge *knowledge, struct rng stream);
    /* Fills an empty fleet. */
    void (*deploy)(struct fleet *fleet, struct rng *rng);
};

enum { STRATEGY_RANDOM, STRATEGY_HUNTER, STRATEGY_EXPERT, STRATEGY_COUNT };

extern const struct strategy strategies[STRATEGY_COUNT];

/* Its next shot at `board`, from what a player would know of it. */
int strategy_aim_at(const struct strategy *strategy, const struct board *board, struct rng stream);

#endif
