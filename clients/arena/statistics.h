/* The statistics behind the arena's results: means with their 95% margins and p values, sequential
 * tests, and tests for cheating. A figure that there are too few games for is NAN. */
#ifndef CLIENTS_ARENA_STATISTICS_H
#define CLIENTS_ARENA_STATISTICS_H

#include <stdbool.h>

/* A p value below this is a verdict. */
#define SIGNIFICANCE 0.05

/* The running sums of a set of values. It starts zeroed. */
struct sample {
    int count;
    int nonzero;
    double sum;
    double sum_of_squares;
    double sum_of_cubes;
    /* How far one failed game moves a value, or 0 if no game can fail. A short run often has fewer
     * failures than its share, and then both its mean and its spread are too low. So margins and p
     * values allow for a failure more than was seen. */
    double failure_cost;
};

void sample_add(struct sample *sample, double value);
double sample_mean(struct sample sample);
double sample_variance(struct sample sample);

/* Returns how many more shots a failed game is charged, at `worst`, than a bot's `finished` games
 * take. */
double cost_of_failure(struct sample finished, double worst);

/* Returns half the width of the mean's 95% interval, by Student's t. */
double sample_margin(struct sample sample);

/* `shares` has the share of the points in each series of `length` games. Returns how many
 * independent games would tell as much: at least one a series, and at most all of its games. */
double series_worth(struct sample shares, int length);

/* Returns the two-sided p value for a mean of 0, or 1 if there are fewer than two values. It is by
 * Student's t, but is never less than the chance that all the nonzero values have one sign. */
double sample_p_value(struct sample sample);

/* Adjusts a family of p values in place by Holm's method, so that the chance of any false verdict
 * among them is at most SIGNIFICANCE. If memory is short, it returns false and changes nothing. */
bool holm_adjust(double *p, int count);

enum sprt_verdict { SPRT_UNDECIDED, SPRT_BETTER, SPRT_NOT_BETTER };

/* A sequential probability ratio test weighs "the first bot is no better" against "it is better by
 * a given amount", with at most 5% errors of each kind. Ask after every game, and stop at the first
 * verdict. */
struct sprt {
    enum sprt_verdict verdict;
    double llr;   /* the log of the likelihood ratio */
    double bound; /* the test stops when `llr` is this far from 0 */
};

/* Tests whether the first bot saves `delta` shots, which is positive. `saved` has a value for each
 * game: the second bot's shots less the first's. */
struct sprt sprt_of_shots(struct sample saved, double delta);

/* Tests whether the first bot is stronger by `elo`, which is positive. `lead` has a value for each
 * game or series: the first bot's share of the points, less a half. */
struct sprt sprt_of_points(struct sample lead, double elo);

/* Whether more of a bot's solo games were short than honest play allows, if fleets or robots are
 * drawn uniformly. `games_by_shots`, from 0 to `most_shots`, counts the finished games, and
 * `failed` counts the others. The game is Robot World if `robots`, and otherwise Battleship. */
bool score_is_suspect(bool robots, const int *games_by_shots, int most_shots, int failed);

/* Whether it is beyond chance that over half of the games took at most `shots`. */
bool most_games_are_within(int shots, const int *games_by_shots, int most_shots, int failed);

#endif
