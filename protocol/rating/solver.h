/* Solves a series of similar linear systems, as Newton's method needs. Rough solutions are by
 * conjugate gradients, preconditioned with the diagonal or, once that is too slow, with the
 * Cholesky factor of an earlier matrix. */
#ifndef PROTOCOL_RATING_SOLVER_H
#define PROTOCOL_RATING_SOLVER_H

#include "protocol/rating/matrix.h"

#include <stdbool.h>

enum { SOLVER_VECTORS = 3 };

struct solver {
    struct matrix matrix, factor;
    bool has_factor;
    double *scratch; /* room for SOLVER_VECTORS vectors */
};

/* Finds x with `matrix` x close to `target`. */
void solver_solve_roughly(struct solver *solver, const double *target, double *x);

/* Leaves the factor of `matrix` as it is now. */
void solver_solve(struct solver *solver, const double *target, double *x);

#endif
