#include "protocol/rating/equality.h"

#include <math.h>

/* Wald's test, the gap over its error, fails near a perfect score, where the error grows faster
 * than the gap. It stands if the error is small or the verdict is plain either way. */
#define SMALL_ERROR 0.3
#define PLAINLY_EQUAL 1.0
#define PLAINLY_UNEQUAL 6.0

bool equality_open(struct equality_test *test, const struct fit *fit)
{
    test->fit = fit;
    test->log_likelihood = fit_log_likelihood(fit);
    return fit_open(&test->merged, fit->count - 1, fit->meeting_count);
}

void equality_close(struct equality_test *test)
{
    fit_close(&test->merged);
}

static unsigned renumber(unsigned player, unsigned gone, unsigned kept)
{
    return player == gone ? kept : player - (player > gone);
}

/* Returns the games between the two, which are left out. */
static double merge(const struct fit *fit, unsigned gone, unsigned kept, struct fit *merged)
{
    double mutual = 0;
    merged->meeting_count = 0;
    for (size_t i = 0; i < fit->meeting_count; i++) {
        struct meeting old = fit->meetings[i];
        unsigned a = renumber(old.row, gone, kept), b = renumber(old.column, gone, kept);
        if (a == b)
            mutual += old.won + old.lost;
        else
            merged->meetings[merged->meeting_count++] =
                a > b ? (struct meeting){a, b, old.won, old.lost}
                      : (struct meeting){b, a, old.lost, old.won};
    }
    return mutual;
}

/* The likelihood ratio test, as a normal deviate. */
static double deviate_by_refit(struct equality_test *test, unsigned row, unsigned column)
{
    double mutual = merge(test->fit, row, column, &test->merged);
    fit_maximise(&test->merged);
    double if_equal = fit_log_likelihood(&test->merged) - mutual * M_LN2;
    return sqrt(2 * fmax(test->log_likelihood - if_equal, 0));
}

double equality_p_value(struct equality_test *test, unsigned row, unsigned column, double error)
{
    double gap = fabs(test->fit->strengths[row] - test->fit->strengths[column]);
    double deviate = gap / error;
    if (error > SMALL_ERROR && deviate > PLAINLY_EQUAL && deviate < PLAINLY_UNEQUAL) {
        deviate = deviate_by_refit(test, row, column);
        error = fmin(error, gap / deviate);
    }
    /* The continuity correction: half a point of the score is worth half the error. */
    return erfc(fmax(deviate - error / 2, 0) / M_SQRT2);
}
