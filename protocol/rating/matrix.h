/* Symmetric positive definite matrices and their Cholesky factors. */
#ifndef PROTOCOL_RATING_MATRIX_H
#define PROTOCOL_RATING_MATRIX_H

#include <stddef.h>

/* Square, row by row. Only the diagonal and what is below it are used. */
struct matrix {
    size_t size;
    double *cells;
};

static inline double *matrix_row(struct matrix matrix, size_t row)
{
    return matrix.cells + row * matrix.size;
}

double vector_dot(const double *a, const double *b, size_t size);

/* Adds `scale` times `from`. */
void vector_add(double *restrict to, double scale, const double *restrict from, size_t size);

void matrix_multiply(struct matrix matrix, const double *vector, double *product);

/* Makes `factor` the lower triangle L with L L' = `matrix`. */
void matrix_factor(struct matrix matrix, struct matrix factor);

/* Replaces `vector`, which is 0 before index `first`, by the x of L x = `vector`. */
void matrix_solve_lower(struct matrix factor, double *vector, size_t first);

/* Replaces `vector` by the x of L L' x = `vector`. */
void matrix_solve(struct matrix factor, double *vector);

#endif
