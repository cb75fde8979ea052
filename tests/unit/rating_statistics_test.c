/* Intervals and p values, against figures that follow from the formulas. */
#include "clients/arena/statistics.h"
#include "tests/support/testing.h"

#include <math.h>

static struct sample one_to(int last, double shift)
{
    struct sample sample = {0};
    for (int value = 1; value <= last; value++)
        sample_add(&sample, value + shift);
    return sample;
}

/* The variance of 1 to n is n(n + 1) / 12. */
TEST(margins_follow_students_t)
{
    REQUIRE(isnan(sample_margin(one_to(1, 0))));
    REQUIRE(fabs(sample_margin(one_to(5, 0)) - 2.776 * sqrt(6 / 12.0)) < 0.001);
    REQUIRE(fabs(sample_margin(one_to(11, 0)) - 2.228) < 0.001);
}

TEST(p_is_five_percent_where_the_interval_touches_zero)
{
    for (int count = 10; count <= 1000000; count *= 10) {
        struct sample sample = one_to(count, 0);
        for (int side = -1; side <= 1; side += 2) {
            double shift = side * sample_margin(sample) - sample_mean(sample);
            REQUIRE(fabs(sample_p_value(one_to(count, shift)) - 0.05) < 1e-4);
        }
    }
    /* That is t = 0.7 with 10 degrees of freedom. */
    REQUIRE(fabs(sample_p_value(one_to(11, -5.3)) - 0.5) < 0.001);
}

/* Ten scores of mean 44 may come from a bot that fails a fifth of its games, and so scores 55. */
TEST(a_short_run_allows_for_an_unseen_failure)
{
    struct sample scores = one_to(10, 38.5);
    scores.failure_cost = cost_of_failure(scores, 100);
    REQUIRE(scores.failure_cost == 56);
    REQUIRE(fabs(sample_margin(scores) - 2.262 * sqrt((82.5 + 56 * 56) / 9 / 10)) < 0.01);
    struct sample touching = one_to(10, sample_margin(scores) - 5.5);
    touching.failure_cost = scores.failure_cost;
    REQUIRE(fabs(sample_p_value(touching) - 0.05) < 1e-4);
}

TEST(equal_differences_count_only_by_their_signs)
{
    struct sample sample = {0};
    REQUIRE(sample_p_value(sample) == 1);
    for (int games = 1; games <= 10; games++) {
        sample_add(&sample, -3);
        REQUIRE(sample_p_value(sample) == ldexp(1, 1 - games));
    }
    REQUIRE(sample_p_value((struct sample){.count = 100}) == 1);
}

TEST(holm_keeps_the_order_and_the_places)
{
    double p[] = {0.04, 0.6, 0.01, 0.035, 0.7};
    const double adjusted[] = {0.14, 1, 0.05, 0.14, 1};
    REQUIRE(holm_adjust(NULL, 0) && holm_adjust(p, 5));
    for (int i = 0; i < 5; i++)
        REQUIRE(fabs(p[i] - adjusted[i]) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(margins_follow_students_t),
        cmocka_unit_test(p_is_five_percent_where_the_interval_touches_zero),
        cmocka_unit_test(a_short_run_allows_for_an_unseen_failure),
        cmocka_unit_test(equal_differences_count_only_by_their_signs),
        cmocka_unit_test(holm_keeps_the_order_and_the_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
