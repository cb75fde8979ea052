/* Means, with their 95% margins. What too few games cannot tell is NAN. */
#ifndef PROTOCOL_RATING_STATISTICS_H
#define PROTOCOL_RATING_STATISTICS_H

#include <stdbool.h>

/* Standard deviations on each side of a normal mean that hold 95%. */
#define NORMAL_95 1.959964

/* Starts zeroed. */
struct sample {
    int count;
    double sum;
    double sum_of_squares;
};

void sample_add(struct sample *sample, int value);
double sample_mean(struct sample sample);

/* Half the width of the mean's 95% interval, by Student's t. */
double sample_margin(struct sample sample);

/* Whether that interval leaves out 0. */
bool sample_is_significant(struct sample sample);

#endif
