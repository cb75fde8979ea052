/* The opponent that learns: what it remembers of one player under one set of rules, and how it
 * shoots and places by that. The README of the strategies gives an account of its method. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_HABITS_H
#define PROTOCOL_STRATEGY_ADAPTIVE_HABITS_H

#include "protocol/strategy/adaptive/memory.h"
#include "protocol/strategy/knowledge.h"

/* `struct habits` is plain data, which may be copied. */
void habits_start(struct habits *habits, const struct rules *rules);

/* Adds a finished game. `theirs` is a whole, legal fleet; any other is ignored. Their shots are in
 * order, and may be few or none. `own` is what they were firing at, or NULL. */
void habits_learn(struct habits *habits, const struct fleet *theirs, const uint16_t *their_shots,
                  int shot_count, const struct fleet *own);

/* How many games it has learned from. */
int habits_games(const struct habits *habits);

enum { HABITS_PACKED_LIMIT = 2600 };

/* Returns how many bytes it wrote. They are the same on every machine, and lose nothing. */
size_t habits_pack(const struct habits *habits, unsigned char *bytes);

/* False, with the habits as habits_start leaves them, if the bytes are damaged or were packed under
 * other rules. */
bool habits_unpack(struct habits *habits, const struct rules *rules, const unsigned char *bytes,
                   size_t length);

/* As an `aimer` does. The knowledge is under the habits' rules. */
void adaptive_aim(const struct habits *habits, const struct knowledge *knowledge, struct rng stream,
                  int count, int *squares);

/* Fills an empty fleet, which never fails under rules that have a layout. */
bool adaptive_deploy(const struct habits *habits, struct fleet *fleet, struct rng *rng);

/* Something that was `seen` so many times `out_of` so many, in the games that are remembered. */
struct observation {
    enum observation_kind {
        OBSERVED_REPEATS,  /* games, after the first, whose whole fleet had been used before */
        OBSERVED_EDGE,     /* ships that touch the edge */
        OBSERVED_INLAND,   /* ships that do not */
        OBSERVED_APART,    /* games in which no two ships share a side */
        OBSERVED_TOGETHER, /* games in which some do */
        OBSERVED_ACROSS,   /* ships that lie across, out of those longer than a square */
        OBSERVED_DOWN,     /* likewise, that lie down */
        OBSERVED_QUARTER,  /* ships whose middle is in the quarter that has the corner `square` */
        OBSERVED_OPENING,  /* games whose first shot was at `square`, out of those with a shot */
    } kind;
    int seen;
    int out_of;
    int square; /* NO_SQUARE for the kinds that have none */
};

/* Finds the clearest habits, the clearer first, and returns how many: from 0 to 2. A player who
 * places and opens at random is told of one in well under 1 series in 20. */
int habits_notice(const struct habits *habits, struct observation found[2]);

#endif
