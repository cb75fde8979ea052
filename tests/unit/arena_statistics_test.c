/* The arena's intervals and ratings, against figures that follow from the formulas. */
#include "protocol/rating/ratings.h"
#include "protocol/rating/statistics.h"
#include "tests/support/testing.h"

#include <math.h>

static struct sample one_to(int last)
{
    struct sample sample = {0};
    for (int value = 1; value <= last; value++)
        sample_add(&sample, value);
    return sample;
}

/* The variance of 1 to n is n(n + 1) / 12. */
TEST(margins_follow_students_t)
{
    REQUIRE(isnan(sample_margin(one_to(1))) && !sample_is_significant(one_to(1)));
    REQUIRE(fabs(sample_margin(one_to(5)) - 2.776 * sqrt(6 / 12.0)) < 0.001);
    REQUIRE(fabs(sample_margin(one_to(11)) - 2.228) < 0.001);
    REQUIRE(!sample_is_significant(one_to(2)) && sample_is_significant(one_to(5)));
}

TEST(a_difference_is_significant_on_either_side_of_zero)
{
    struct sample below = {0};
    for (int value = 1; value <= 5; value++) {
        sample_add(&below, -value);
        assert_int_equal(sample_is_significant(below), sample_is_significant(one_to(value)));
    }
    assert_true(sample_is_significant(below));
}

/* With the extra draw, that is 75 to 25. */
TEST(odds_of_three_to_one_are_191_points)
{
    const struct cross_table table = {2, (const double[]){0, 74.5, 24.5, 0}};
    struct rating ratings[2];
    rate_entrants(&table, ratings);
    REQUIRE(fabs(ratings[0].elo - ratings[1].elo - 400 * log10(3)) < 0.01);
    REQUIRE(fabs(ratings[0].elo + ratings[1].elo - 3000) < 0.01);
    REQUIRE(fabs(ratings[0].margin - 1.96 * 200 / M_LN10 / sqrt(100 * 0.75 * 0.25)) < 0.01);
}

TEST(perfect_scores_stay_finite_and_in_order)
{
    enum { PLAYERS = 64 };
    static double points[PLAYERS * PLAYERS];
    struct cross_table table = {PLAYERS, points};
    for (int i = 0; i < table.count; i++) {
        for (int j = i + 1; j < table.count; j++)
            points[i * PLAYERS + j] = 2000;
    }
    struct rating ratings[PLAYERS];
    rate_entrants(&table, ratings);
    for (int i = 1; i < table.count; i++)
        REQUIRE(ratings[i - 1].elo > ratings[i].elo && isfinite(ratings[i].margin));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(margins_follow_students_t),
        cmocka_unit_test(a_difference_is_significant_on_either_side_of_zero),
        cmocka_unit_test(odds_of_three_to_one_are_191_points),
        cmocka_unit_test(perfect_scores_stay_finite_and_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
