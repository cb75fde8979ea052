#include "clients/arena/statistics.h"

#include <math.h>

enum { MEAN_RATING = 1500, NEWTON_STEPS = 60 };

#define NORMAL_95 1.959964
#define ELO_PER_LOGIT (400 / M_LN10)

typedef double matrix[ENTRANT_LIMIT][ENTRANT_LIMIT];

void sample_add(struct sample *sample, int value)
{
    sample->count++;
    sample->sum += value;
    sample->sum_of_squares += (double)value * value;
}

double sample_mean(struct sample sample)
{
    return sample.count > 0 ? sample.sum / sample.count : NAN;
}

/* Beyond the table, the Cornish-Fisher series is right to 0.001. */
static double student_95(int freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
    if (freedom <= (int)COUNT_OF(table))
        return table[freedom - 1];
    return NORMAL_95 + (2.37227 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
}

double sample_margin(struct sample sample)
{
    if (sample.count < 2)
        return NAN;
    double variance =
        (sample.sum_of_squares - sample.sum * sample_mean(sample)) / (sample.count - 1);
    return student_95(sample.count - 1) * sqrt(fmax(variance, 0) / sample.count);
}

bool sample_is_significant(struct sample sample)
{
    return fabs(sample_mean(sample)) > sample_margin(sample);
}

/* Gauss-Jordan in place; a positive definite matrix needs no pivoting. */
static void invert(matrix cells, int size)
{
    for (int pivot = 0; pivot < size; pivot++) {
        double scale = 1 / cells[pivot][pivot];
        cells[pivot][pivot] = 1;
        for (int column = 0; column < size; column++)
            cells[pivot][column] *= scale;
        for (int row = 0; row < size; row++) {
            if (row == pivot)
                continue;
            double factor = cells[row][pivot];
            cells[row][pivot] = 0;
            for (int column = 0; column < size; column++)
                cells[row][column] -= factor * cells[pivot][column];
        }
    }
}

/* The slope and the curvature of the likelihood. Only differences of strength matter, so the
 * curvature is singular until 1/count is added throughout; that pins the mean. */
static void differentiate(const struct cross_table *table, const double *strengths, double *slope,
                          matrix curvature)
{
    for (int i = 0; i < table->count; i++) {
        slope[i] = 0;
        curvature[i][i] = 1.0 / table->count;
        for (int j = 0; j < table->count; j++) {
            if (j == i)
                continue;
            double games = table->points[i][j] + table->points[j][i] + 1;
            double chance = 1 / (1 + exp(strengths[j] - strengths[i]));
            double weight = games * chance * (1 - chance);
            slope[i] += table->points[i][j] + 0.5 - games * chance;
            curvature[i][i] += weight;
            curvature[i][j] = 1.0 / table->count - weight;
        }
    }
}

void rate_entrants(const struct cross_table *table, struct rating *ratings)
{
    double strengths[ENTRANT_LIMIT] = {0};
    double slope[ENTRANT_LIMIT];
    matrix covariance;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        differentiate(table, strengths, slope, covariance);
        invert(covariance, table->count);
        for (int i = 0; i < table->count; i++) {
            for (int j = 0; j < table->count; j++)
                strengths[i] += covariance[i][j] * slope[j] / 2; /* half steps do not overshoot */
        }
    }
    for (int i = 0; i < table->count; i++)
        ratings[i] = (struct rating){MEAN_RATING + ELO_PER_LOGIT * strengths[i],
                                     NORMAL_95 * ELO_PER_LOGIT *
                                         sqrt(covariance[i][i] - 1.0 / table->count)};
}
