/* The computer players that think. A shot depends only on the knowledge and the stream given,
 * and is worked out in whole numbers with a counted amount of work: it is the same everywhere. */
#ifndef SERVER_STRATEGY_STRATEGY_H
#define SERVER_STRATEGY_STRATEGY_H

#include "protocol/text.h"
#include "server/strategy/knowledge.h"

struct strategy {
    const char *name;
    /* A square not fired at yet. `stream` is at its start, and the same for each shot of a game. */
    int (*aim)(const struct knowledge *knowledge, struct rng stream);
    /* Fills an empty fleet. */
    void (*deploy)(struct fleet *fleet, struct rng *rng);
};

enum { STRATEGY_RANDOM, STRATEGY_HUNTER, STRATEGY_EXPERT, STRATEGY_COUNT };

extern const struct strategy strategies[STRATEGY_COUNT];

/* NULL if there is none of that name. */
const struct strategy *strategy_find(struct text name);

#endif
