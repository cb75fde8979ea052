/* The computer players that think. A shot depends only on the knowledge and the stream given,
 * and is worked out in whole numbers with a counted amount of work: it is the same everywhere. */
#ifndef PROTOCOL_STRATEGY_STRATEGY_H
#define PROTOCOL_STRATEGY_STRATEGY_H

#include "protocol/strategy/knowledge.h"
#include "protocol/strategy/prior.h"

/* Fills in `count` different squares that were not fired at, of which the board has that many.
 * `stream` is at its start, and the same for each shot of a game. */
typedef void aimer(const struct knowledge *knowledge, struct rng stream, int count, int *squares);

struct strategy {
    const char *name;
    aimer *aim;
    /* Fills an empty fleet, which never fails under rules that have a layout. */
    bool (*deploy)(const struct rules *rules, struct fleet *fleet, struct rng *rng);
};

enum { STRATEGY_RANDOM, STRATEGY_HUNTER, STRATEGY_EXPERT, STRATEGY_COUNT };

extern const struct strategy strategies[STRATEGY_COUNT];

struct odds {
    int32_t of_ship[SQUARE_LIMIT]; /* on each square that was not fired at, from 0 to CERTAIN */
    bool chasing;                  /* some ship may be hit and still afloat */
};

/* As the expert sees them, if every legal fleet was equally likely at the start. */
void odds_work_out(const struct knowledge *knowledge, struct odds *odds);

/* The same for fleets that are as likely as `prior` says. expert.h aims by these. */
void odds_with_prior(const struct knowledge *knowledge, const struct prior *prior,
                     struct odds *odds);

#endif
