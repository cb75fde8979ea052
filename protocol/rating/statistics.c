#include "protocol/rating/statistics.h"

#include "protocol/base/text.h"

#include <math.h>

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
