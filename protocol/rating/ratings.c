#include "protocol/rating/ratings.h"

#include "protocol/rating/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { MEAN_RATING = 1500, NEWTON_STEPS = 60 };

#define ELO_PER_LOGIT (400 / M_LN10)

struct fit {
    size_t count;
    double *strengths;
    double *slope;
    double *matrix; /* row by row: the curvature, and once inverted, the covariance */
};

/* Gauss-Jordan in place; a positive definite matrix needs no pivoting. */
static void invert(double *cells, size_t size)
{
    for (size_t pivot = 0; pivot < size; pivot++) {
        double *pivot_row = cells + pivot * size;
        double scale = 1 / pivot_row[pivot];
        pivot_row[pivot] = 1;
        for (size_t column = 0; column < size; column++)
            pivot_row[column] *= scale;
        for (double *row = cells; row < cells + size * size; row += size) {
            if (row == pivot_row)
                continue;
            double factor = row[pivot];
            row[pivot] = 0;
            for (size_t column = 0; column < size; column++)
                row[column] -= factor * pivot_row[column];
        }
    }
}

/* The slope and the curvature of the likelihood. Only differences of strength matter, so the
 * curvature is singular until 1/count is added throughout; that pins the mean. */
static void differentiate(struct fit *fit, const double *points)
{
    size_t count = fit->count;
    for (size_t i = 0; i < count; i++) {
        double *curvature = fit->matrix + i * count;
        fit->slope[i] = 0;
        curvature[i] = 1 / (double)count;
        for (size_t j = 0; j < count; j++) {
            if (j == i)
                continue;
            double games = points[i * count + j] + points[j * count + i] + 1;
            double chance = 1 / (1 + exp(fit->strengths[j] - fit->strengths[i]));
            double weight = games * chance * (1 - chance);
            fit->slope[i] += points[i * count + j] + 0.5 - games * chance;
            curvature[i] += weight;
            curvature[j] = 1 / (double)count - weight;
        }
    }
}

/* Half a step of Newton's method, which does not overshoot. */
static void improve(struct fit *fit, const double *points)
{
    differentiate(fit, points);
    invert(fit->matrix, fit->count);
    for (size_t i = 0; i < fit->count; i++) {
        for (size_t j = 0; j < fit->count; j++)
            fit->strengths[i] += fit->matrix[i * fit->count + j] * fit->slope[j] / 2;
    }
}

bool rate_entrants(const struct cross_table *table, struct rating *ratings)
{
    size_t count = (size_t)table->count;
    if (count == 0)
        return true;
    double *memory = calloc(count, (count + 2) * sizeof *memory);
    if (!memory)
        return false;
    struct fit fit = {count, memory, memory + count, memory + 2 * count};
    for (int step = 0; step < NEWTON_STEPS; step++)
        improve(&fit, table->points);
    for (size_t i = 0; i < count; i++) {
        double variance = fit.matrix[i * count + i] - 1 / (double)count;
        ratings[i] = (struct rating){MEAN_RATING + ELO_PER_LOGIT * fit.strengths[i],
                                     NORMAL_95 * ELO_PER_LOGIT * sqrt(variance)};
    }
    free(memory);
    return true;
}
