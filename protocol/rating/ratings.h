/* Ratings of any number of players, from the points that they took from each other. */
#ifndef PROTOCOL_RATING_RATINGS_H
#define PROTOCOL_RATING_RATINGS_H

#include <stdbool.h>

struct cross_table {
    int count;
    const double *points; /* [row * count + column], that the row took from the column */
};

/* A rating with a wider margin says little: a few games, or only wins or losses. */
enum { WIDEST_SURE_MARGIN = 200 };

struct rating {
    double elo;
    /* Half the width of the 95% interval of its distance from the centre of its group, where each
     * player counts by how much is known of it. NAN for a player without games. */
    double margin;
};

/* The row's rating less the column's. If no chain of games links the two, `margin` is NAN and `p`
 * is 1. */
struct rating_gap {
    double elo;
    double margin; /* half the width of its 95% interval */
    double p;      /* two-sided, that they are equally strong; not adjusted for other pairs */
};

/* Fills `count` Bradley-Terry ratings on the Elo scale. Each group of players that games link has
 * a mean of 1500. Each player is given about one extra draw, shared among its opponents, which
 * keeps a perfect score finite. The time grows as the cube of `count`.
 *
 * `gaps` is NULL, or is filled like the table. That may take another fit for each pair, so it is
 * not for an event loop. False for want of memory. */
bool rate_entrants(const struct cross_table *table, struct rating *ratings,
                   struct rating_gap *gaps);

#endif
