#include "protocol/rating/matrix.h"

#include <math.h>

/* Separate sums do not wait for each other, and the compiler pairs them into vector operations. */
double vector_dot(const double *a, const double *b, size_t size)
{
    double sums[8] = {0};
    for (; size >= 8; size -= 8, a += 8, b += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            sums[i] += a[i] * b[i];
    }
    double rest = 0;
    for (size_t i = 0; i < size; i++)
        rest += a[i] * b[i];
    return rest + ((sums[0] + sums[2]) + (sums[4] + sums[6])) +
           ((sums[1] + sums[3]) + (sums[5] + sums[7]));
}

void vector_add(double *restrict to, double scale, const double *restrict from, size_t size)
{
    for (; size >= 4; size -= 4, to += 4, from += 4) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            to[i] += scale * from[i];
    }
    for (size_t i = 0; i < size; i++)
        to[i] += scale * from[i];
}

void matrix_multiply(struct matrix matrix, const double *vector, double *product)
{
    for (size_t i = 0; i < matrix.size; i++) {
        product[i] = vector_dot(matrix_row(matrix, i), vector, i + 1);
        vector_add(product, vector[i], matrix_row(matrix, i), i);
    }
}

/* Multiplying by the reciprocal keeps the slow division out of the chain of dependent steps. */
static void substitute(struct matrix factor, double *vector, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const double *row = matrix_row(factor, i);
        vector[i] = (vector[i] - vector_dot(row + first, vector + first, i - first)) * (1 / row[i]);
    }
}

/* A row's leading zeros stay zeros, and are skipped: a chain of players costs next to nothing. */
void matrix_factor(struct matrix matrix, struct matrix factor)
{
    for (size_t i = 0; i < matrix.size; i++) {
        const double *cells = matrix_row(matrix, i);
        double *row = matrix_row(factor, i);
        size_t first = 0;
        for (size_t j = 0; j < i; j++) {
            row[j] = cells[j];
            first += first == j && cells[j] == 0;
        }
        substitute(factor, row, first, i);
        row[i] = sqrt(cells[i] - vector_dot(row, row, i));
    }
}

void matrix_solve_lower(struct matrix factor, double *vector, size_t first)
{
    substitute(factor, vector, first, factor.size);
}

void matrix_solve(struct matrix factor, double *vector)
{
    matrix_solve_lower(factor, vector, 0);
    for (size_t i = factor.size; i-- > 0;) {
        const double *row = matrix_row(factor, i);
        vector[i] /= row[i];
        vector_add(vector, -vector[i], row, i);
    }
}
