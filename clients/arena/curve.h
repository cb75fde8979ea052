/* How a bot does as a series goes on: its score, or in a duel its share of the points. */
#ifndef CLIENTS_ARENA_CURVE_H
#define CLIENTS_ARENA_CURVE_H

#include "clients/arena/tournament.h"

enum { MOST_STAGES = 11 };

/* Some games of a series, counted from 1. */
struct stage {
    int first;
    int last;
    struct sample means; /* one for each series */
};

/* The stages are games 1, 2, 3-5, 6-10, 11-20, 21-50 and so on; and then, if that is none of them,
 * all from game 11 on. */
struct curve {
    double by_game[LONGEST_SERIES];
    struct stage stages[MOST_STAGES];
    int stage_count;
};

/* `curve` starts zeroed. */
void curve_measure(struct curve *curve, const struct tournament *tournament, int bot);

#endif
