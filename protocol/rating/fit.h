/* Finds the likeliest Bradley-Terry strengths of a group of players. A strength is in logits: the
 * gap between two strengths is the log of the odds that the first player beats the second.
 * This header is internal to protocol/rating. */
#ifndef PROTOCOL_RATING_FIT_H
#define PROTOCOL_RATING_FIT_H

#include <stdbool.h>
#include <stddef.h>

/* A square matrix, stored row by row. A symmetric one uses only its diagonal and what is below. */
struct matrix {
    size_t size;
    double *cells;
};

static inline double *matrix_row(struct matrix matrix, size_t row)
{
    return matrix.cells + row * matrix.size;
}

/* Adds `scale` times `from` to `to`. */
void vector_add(double *restrict to, double scale, const double *restrict from, size_t size);

/* Replaces `vector`, which is 0 before index `first`, by the x for which `factor` x is `vector`. */
void matrix_solve_lower(struct matrix factor, double *vector, size_t first);

/* All the games between two players. `row` is greater than `column`, and each has some points. */
struct meeting {
    unsigned row, column;
    double won, lost; /* the row's points, and the column's */
};

struct fit {
    size_t count, meeting_count;
    struct meeting *meetings; /* The caller fills these in. They must link all the players. */
    double *strengths;
    double *information;         /* how much the games tell of each player */
    double *odds, *slope, *step; /* working space, with a number for each player */
    struct matrix curvature;     /* of the log likelihood, with its sign changed */
    struct matrix factor;        /* the Cholesky factor of `curvature` */
};

/* Makes room for `count` players, with no meetings yet. Returns false if memory is short. */
bool fit_open(struct fit *fit, size_t count, size_t most_meetings);
void fit_close(struct fit *fit);

/* Moves the strengths to the likeliest ones that have a mean of 0. Afterwards `information`,
 * `curvature` and `factor` describe that point. */
void fit_maximise(struct fit *fit);

double fit_log_likelihood(const struct fit *fit);

#endif
