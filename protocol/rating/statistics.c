#include "protocol/rating/statistics.h"

#include "protocol/base/text.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FRACTION_TERMS = 10000 };

void sample_add(struct sample *sample, double value)
{
    sample->count++;
    sample->nonzero += value != 0;
    sample->sum += value;
    sample->sum_of_squares += value * value;
    sample->sum_of_cubes += value * value * value;
}

double sample_mean(struct sample sample)
{
    return sample.count > 0 ? sample.sum / sample.count : NAN;
}

double sample_variance(struct sample sample)
{
    if (sample.count < 2)
        return NAN;
    return fmax(sample.sum_of_squares - sample.sum * sample_mean(sample), 0) / (sample.count - 1);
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
    return student_95(sample.count - 1) * sqrt(sample_variance(sample) / sample.count);
}

/* The number of games whose binomial margin is the one seen (Korn and Graubard). */
double series_worth(struct sample shares, int length)
{
    double mean = sample_mean(shares), margin = sample_margin(shares);
    if (!(margin > 0))
        return shares.count;
    double games = NORMAL_95 * NORMAL_95 * mean * (1 - mean) / (margin * margin);
    return fmin(fmax(games, shares.count), (double)shares.count * length);
}

/* The regularised incomplete beta function, as a continued fraction by Lentz's method. It
 * converges for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double a, double b, double x)
{
    double fraction = 1, upper = 1, lower = 0;
    for (int term = 1; term < MOST_FRACTION_TERMS && fabs(upper * lower - 1) > 1e-13; term++) {
        double m = floor(term / 2.0);
        double top = term % 2 == 1 ? -(a + m) * (a + b + m) : m * (b - m);
        double numerator = top * x / ((a + term - 1) * (a + term));
        lower = 1 / (1 + numerator * lower);
        upper = 1 + numerator / upper;
        fraction *= upper * lower;
    }
    double log_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

static double student_tails(double t_squared, double freedom)
{
    double a = freedom / 2, x = freedom / (freedom + t_squared);
    if (x < (a + 1) / (a + 2.5))
        return incomplete_beta(a, 0.5, x);
    return 1 - incomplete_beta(0.5, a, 1 - x);
}

double sample_p_value(struct sample sample)
{
    if (sample.count < 2 || sample.sum == 0)
        return 1;
    double one_sign = ldexp(1, 1 - sample.nonzero);
    double variance = sample_variance(sample);
    if (variance == 0)
        return one_sign;
    double t_squared = sample.sum * sample_mean(sample) / variance;
    return fmax(student_tails(t_squared, sample.count - 1), one_sign);
}

struct placed_p {
    double p;
    int place;
};

static int by_p(const void *left, const void *right)
{
    const struct placed_p *a = left, *b = right;
    return (a->p > b->p) - (a->p < b->p);
}

bool holm_adjust(double *p, int count)
{
    if (count < 2)
        return true;
    struct placed_p *sorted = calloc((size_t)count, sizeof *sorted);
    if (!sorted)
        return false;
    for (int i = 0; i < count; i++)
        sorted[i] = (struct placed_p){p[i], i};
    qsort(sorted, (size_t)count, sizeof *sorted, by_p);
    double highest = 0;
    for (int i = 0; i < count; i++) {
        highest = fmax(highest, fmin((count - i) * sorted[i].p, 1));
        p[sorted[i].place] = highest;
    }
    free(sorted);
    return true;
}
