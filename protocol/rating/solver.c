#include "protocol/rating/solver.h"

#include <string.h>

/* Either takes about as long as a new factor. */
enum { DIAGONAL_ROUNDS = 20, FACTOR_ROUNDS = 8 };

/* Of the residual's squared length, the share that may be left. */
#define TOLERANCE 1e-3

static void precondition(const struct solver *solver, const double *residual, double *out)
{
    for (size_t i = 0; i < solver->matrix.size; i++)
        out[i] = solver->has_factor ? residual[i] : residual[i] / matrix_row(solver->matrix, i)[i];
    if (solver->has_factor)
        matrix_solve(solver->factor, out);
}

static bool conjugate_gradients(const struct solver *solver, const double *target, double *x)
{
    size_t size = solver->matrix.size;
    double *residual = solver->scratch, *direction = residual + size, *work = direction + size;
    memset(x, 0, size * sizeof *x);
    memcpy(residual, target, size * sizeof *x);
    precondition(solver, residual, direction);
    double error = vector_dot(residual, direction, size), goal = error * TOLERANCE;
    for (int left = solver->has_factor ? FACTOR_ROUNDS : DIAGONAL_ROUNDS; left > 0 && error > goal;
         left--) {
        matrix_multiply(solver->matrix, direction, work);
        double length = error / vector_dot(direction, work, size), last_error = error;
        vector_add(x, length, direction, size);
        vector_add(residual, -length, work, size);
        precondition(solver, residual, work);
        error = vector_dot(residual, work, size);
        vector_add(work, error / last_error, direction, size);
        memcpy(direction, work, size * sizeof *x);
    }
    return error <= goal;
}

void solver_solve(struct solver *solver, const double *target, double *x)
{
    matrix_factor(solver->matrix, solver->factor);
    solver->has_factor = true;
    memcpy(x, target, solver->matrix.size * sizeof *x);
    matrix_solve(solver->factor, x);
}

void solver_solve_roughly(struct solver *solver, const double *target, double *x)
{
    if (!conjugate_gradients(solver, target, x))
        solver_solve(solver, target, x);
}
