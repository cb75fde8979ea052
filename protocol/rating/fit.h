/* The likeliest Bradley-Terry strengths, in logits, of players that games link. */
#ifndef PROTOCOL_RATING_FIT_H
#define PROTOCOL_RATING_FIT_H

#include "protocol/rating/solver.h"

/* Two players who met, with `row` above `column`. Each has some of the points. */
struct meeting {
    unsigned row, column;
    double won, lost; /* the row's points, and the column's */
};

struct fit {
    size_t count, meeting_count;
    struct meeting *meetings;
    double *strengths;
    double *odds, *slope, *step, *information;
    /* Its matrix is the likelihood's curvature, made definite by tying down the last player, which
     * changes no difference of strengths and no variance of one. */
    struct solver solver;
};

/* Makes room for `count` players, and no meetings yet. False for want of memory. */
bool fit_open(struct fit *fit, size_t count, size_t most_meetings);
void fit_close(struct fit *fit);

/* Moves the strengths to the likeliest with a mean of 0, and leaves the curvature there and its
 * factor, with its true diagonal in `information`. */
void fit_maximise(struct fit *fit);

double fit_log_likelihood(const struct fit *fit);

#endif
