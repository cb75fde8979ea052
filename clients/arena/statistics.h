/* Means and ratings, with their 95% margins. What too few games cannot tell is NAN. */
#ifndef CLIENTS_ARENA_STATISTICS_H
#define CLIENTS_ARENA_STATISTICS_H

#include "clients/arena/contest.h"

/* Starts zeroed. */
struct sample {
    int count;
    double sum;
    double sum_of_squares;
};

void sample_add(struct sample *sample, int value);
double sample_mean(struct sample sample);

/* Half the width of the mean's 95% interval, by Student's t. */
double sample_margin(struct sample sample);

/* Whether that interval leaves out 0. */
bool sample_is_significant(struct sample sample);

struct cross_table {
    int count;
    double points[ENTRANT_LIMIT][ENTRANT_LIMIT]; /* that the row took from the column */
};

struct rating {
    double elo;
    double margin;
};

/* Bradley-Terry ratings on the Elo scale, with a mean of 1500. Each pair is given one extra
 * draw, which keeps a perfect score finite. */
void rate_entrants(const struct cross_table *table, struct rating *ratings);

#endif
