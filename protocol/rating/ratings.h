/* Ratings of any number of players, from the points that they took from each other. */
#ifndef PROTOCOL_RATING_RATINGS_H
#define PROTOCOL_RATING_RATINGS_H

#include <stdbool.h>

struct cross_table {
    int count;
    const double *points; /* [row * count + column], that the row took from the column */
};

struct rating {
    double elo;
    double margin; /* half the width of its 95% interval */
};

/* Fills `count` Bradley-Terry ratings on the Elo scale, with a mean of 1500. Each pair is given
 * one extra draw, which keeps a perfect score finite. The time grows as the cube of `count`.
 * False for want of memory. */
bool rate_entrants(const struct cross_table *table, struct rating *ratings);

#endif
