/* Elo ratings for leagues and the arena, from the points that they took from each other. */
#ifndef PROTOCOL_RATING_RATING_H
#define PROTOCOL_RATING_RATING_H

#include <stdbool.h>

/* 95% of a normal distribution is within this many standard deviations of its mean. */
#define NORMAL_95 1.959964

struct cross_table {
    int count;
    const double *points; /* [row * count + column] is what the row took from the column. */
};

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
    double p;      /* for "they are equally strong": two-sided, and not adjusted for other pairs */
};

/* Fills `count` Bradley-Terry ratings on the Elo scale. Each group of players that games link has
 * a mean of 1500. Each player is given about one extra draw, shared among its opponents, which
 * keeps a perfect score finite. The time grows as the cube of `count`.
 *
 * `gaps` is NULL, or is filled like the table. That may take another fit for each pair, so it is
 * not for an event loop. Returns false if memory is short. */
bool rate_entrants(const struct cross_table *table, struct rating *ratings,
                   struct rating_gap *gaps);

#endif
