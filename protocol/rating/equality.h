/* Tests whether two players of a fit are equally strong. */
#ifndef PROTOCOL_RATING_EQUALITY_H
#define PROTOCOL_RATING_EQUALITY_H

#include "protocol/rating/fit.h"

struct equality_test {
    const struct fit *fit;
    double log_likelihood;
    struct fit merged; /* the same games, with the two taken for one player */
};

/* `fit` is maximised, and has two players or more. False for want of memory. */
bool equality_open(struct equality_test *test, const struct fit *fit);
void equality_close(struct equality_test *test);

/* Two-sided. `row` is above `column`, and `error` is the standard error of their gap. */
double equality_p_value(struct equality_test *test, unsigned row, unsigned column, double error);

#endif
