#include "clients/arena/statistics.h"

#include "protocol/base/base.h"
#include "protocol/rating/rating.h"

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

/* Returns the value of Student's t that bounds a 95% interval. Beyond the table it uses the
 * Cornish-Fisher series, which is right to 0.001 there. */
static double student_95(int freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
    if (freedom <= (int)COUNT_OF(table))
        return table[freedom - 1];
    return NORMAL_95 + (2.37227 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
}

/* If no game was finished, one is taken to need half of the most. */
double cost_of_failure(struct sample finished, double worst)
{
    return worst - (finished.count > 0 ? sample_mean(finished) : worst / 2);
}

/* The variance as it would be with an unseen failure, in the way of Agresti and Coull's interval
 * for a share. Its effect fades as the games grow many. */
static double cautious_variance(struct sample sample)
{
    return sample_variance(sample) + sample.failure_cost * sample.failure_cost / (sample.count - 1);
}

double sample_margin(struct sample sample)
{
    if (sample.count < 2)
        return NAN;
    return student_95(sample.count - 1) * sqrt(cautious_variance(sample) / sample.count);
}

/* This is Korn and Graubard's effective sample size: the number of independent games whose binomial
 * margin would be the margin that was seen. */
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
    double variance = cautious_variance(sample);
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

/* ---- Sequential tests ---- */

/* Wald's bound for 4.5% errors, which leaves room for the variance being an estimate. */
#define BOUND 3.055

/* Bots that have tied so far may still differ in rare games, and by much. So the variance is at
 * least what one game with this difference would give: somewhat more than a failure costs in
 * shots, or than a win is above a draw in points. */
#define RARE_SHOTS 75.0
#define RARE_POINTS 0.75

/* A short run also shows too little of a long tail. In simulation, this much allowance for skew
 * keeps the errors within 5%. */
#define SKEW_CAUTION 2.5

/* Weighs a mean of `delta` against a mean of 0, by the normal approximation. */
static struct sprt weigh(double games, double sum, double variance, double delta)
{
    struct sprt test = {SPRT_UNDECIDED, delta * (sum - games * delta / 2) / variance, BOUND};
    if (fabs(test.llr) >= BOUND)
        test.verdict = test.llr > 0 ? SPRT_BETTER : SPRT_NOT_BETTER;
    return test;
}

/* How much the variance grows as the mean does, if the tails are what moves it: the third central
 * moment over the second. */
static double variance_per_shot(struct sample saved, double variance)
{
    double mean = sample_mean(saved);
    double cubes =
        saved.sum_of_cubes - 3 * mean * saved.sum_of_squares + 2 * mean * mean * saved.sum;
    return cubes / saved.count / variance;
}

/* A run that is short of failures has both the wrong mean and too small a variance. So a hypothesis
 * that lies towards the long tail is judged by the variance that it would have. */
struct sprt sprt_of_shots(struct sample saved, double delta)
{
    if (saved.count < 2)
        return (struct sprt){SPRT_UNDECIDED, 0, BOUND};
    double variance = fmax(sample_variance(saved), RARE_SHOTS * RARE_SHOTS / saved.count);
    double towards_rejected = sample_mean(saved) < delta / 2 ? delta : -delta;
    variance += SKEW_CAUTION * fmax(towards_rejected * variance_per_shot(saved, variance), 0);
    return weigh(saved.count, saved.sum, variance, delta);
}

/* The variance is taken about an even score, so that a streak of wins does not shrink it. */
struct sprt sprt_of_points(struct sample lead, double elo)
{
    if (lead.count == 0)
        return (struct sprt){SPRT_UNDECIDED, 0, BOUND};
    double variance = (lead.sum_of_squares + RARE_POINTS * RARE_POINTS) / lead.count;
    return weigh(lead.count, lead.sum, variance, 1 / (1 + pow(10, -elo / 400)) - 0.5);
}

/* ---- Scores that are too good to be true ---- */

enum { CEILINGS = 10 };

/* The chance that one ceiling flags an honest bot. For all ten it comes to one in 10,000. */
#define FALSE_ALARM 1e-5

/* Honest play finishes at most this share of its games within so many shots. */
struct ceiling {
    int shots;
    double share;
};

/* What the best known play reaches with two shots more, rounded up. In Battleship that is
 * `expert`; in Robot World it is firing at the likeliest square, which is hardly better than par.
 */
static const struct ceiling battleship_ceilings[CEILINGS] = {
    {17, 1e-7}, {19, 3e-4},  {21, 0.002}, {23, 0.006}, {25, 0.017},
    {28, 0.05}, {30, 0.085}, {33, 0.17},  {36, 0.29},  {39, 0.43},
};
static const struct ceiling robots_ceilings[CEILINGS] = {
    {6, 3e-4},  {8, 9e-4},   {10, 0.002}, {13, 0.0055}, {16, 0.013},
    {19, 0.03}, {22, 0.065}, {25, 0.14},  {28, 0.23},   {31, 0.37},
};

/* Chernoff's bound on the chance of `hits` or more in `tries`. */
static double chance_of_so_many(double hits, double tries, double share)
{
    if (hits <= tries * share)
        return 1;
    double misses = tries - hits;
    double surprise = hits * log(hits / (tries * share));
    if (misses > 0)
        surprise += misses * log(misses / (tries * (1 - share)));
    return exp(-surprise);
}

static double games_within(int shots, const int *games_by_shots, int most_shots)
{
    double games = 0;
    for (int i = 0; i <= shots && i <= most_shots; i++)
        games += games_by_shots[i];
    return games;
}

/* A failed game counts as a long one, so resigning does not raise the share of short ones. */
bool score_is_suspect(bool robots, const int *games_by_shots, int most_shots, int failed)
{
    const struct ceiling *ceilings = robots ? robots_ceilings : battleship_ceilings;
    double games = games_within(most_shots, games_by_shots, most_shots) + failed;
    for (int i = 0; i < CEILINGS; i++) {
        double within = games_within(ceilings[i].shots, games_by_shots, most_shots);
        if (chance_of_so_many(within, games, ceilings[i].share) < FALSE_ALARM)
            return true;
    }
    return false;
}

bool most_games_are_within(int shots, const int *games_by_shots, int most_shots, int failed)
{
    double games = games_within(most_shots, games_by_shots, most_shots) + failed;
    double within = games_within(shots, games_by_shots, most_shots);
    return chance_of_so_many(within, games, 0.5) < FALSE_ALARM;
}
