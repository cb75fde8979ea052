#include "protocol/rating/sprt.h"

#include <math.h>

/* Wald's bound for 4.5% errors, which leaves room for the variance being an estimate. */
#define BOUND 3.055

/* Bots that have tied so far may still differ in rare games, and by much. So the variance is at
 * least what one game with this difference would give: somewhat more than a failure costs in
 * shots, or than a win is above a draw in points. */
#define RARE_SHOTS 75.0
#define RARE_POINTS 0.75

/* A short run shows too little of the tail as well; this much holds the errors in simulation. */
#define SKEW_CAUTION 2.5

/* The normal approximation, for a mean of `delta` against one of 0. */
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
