/* Means, with their 95% margins and p values. What too few games cannot tell is NAN. */
#ifndef PROTOCOL_RATING_STATISTICS_H
#define PROTOCOL_RATING_STATISTICS_H

#include <stdbool.h>

/* Standard deviations on each side of a normal mean that hold 95%. */
#define NORMAL_95 1.959964

/* A p value below this is a verdict. */
#define SIGNIFICANCE 0.05

/* Starts zeroed. */
struct sample {
    int count;
    int nonzero;
    double sum;
    double sum_of_squares;
    double sum_of_cubes;
};

void sample_add(struct sample *sample, double value);
double sample_mean(struct sample sample);
double sample_variance(struct sample sample);

/* Half the width of the mean's 95% interval, by Student's t. */
double sample_margin(struct sample sample);

/* `shares` has the share of the points in each series of `length` games. Returns how many
 * independent games would tell as much: at least one a series, and at most all of its games. */
double series_worth(struct sample shares, int length);

/* Two-sided, that the mean is 0; 1 for fewer than two values. By Student's t, but never less than
 * the chance that all the nonzero values have one sign. */
double sample_p_value(struct sample sample);

/* Adjusts a family of p values in place by Holm's method, so that the chance of any false verdict
 * among them is at most SIGNIFICANCE. False for want of memory, with `p` as it was. */
bool holm_adjust(double *p, int count);

#endif
