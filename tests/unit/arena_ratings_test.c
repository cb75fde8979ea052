/* Ratings for fields of any size. */
#include "protocol/rating/ratings.h"
#include "tests/support/testing.h"

#include <math.h>

/* With the extra draw, each of the first half takes 3 points to 1 from each of the second. */
TEST(a_field_may_be_larger_than_the_arenas)
{
    enum { PLAYERS = 100, HALF = PLAYERS / 2 };
    static double points[PLAYERS * PLAYERS];
    for (int strong = 0; strong < HALF; strong++) {
        for (int weak = HALF; weak < PLAYERS; weak++) {
            points[strong * PLAYERS + weak] = 2.5;
            points[weak * PLAYERS + strong] = 0.5;
        }
    }
    struct rating ratings[PLAYERS];
    REQUIRE(rate_entrants(&(struct cross_table){PLAYERS, points}, ratings));
    for (int i = 0; i < PLAYERS; i++)
        REQUIRE(fabs(ratings[i].elo - 1500 - (i < HALF ? 200 : -200) * log10(3)) < 0.01);
}

TEST(a_field_may_be_empty_or_of_one)
{
    struct rating rating;
    REQUIRE(rate_entrants(&(struct cross_table){0}, NULL));
    REQUIRE(rate_entrants(&(struct cross_table){1, (const double[]){0}}, &rating));
    REQUIRE(rating.elo == 1500 && rating.margin == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_may_be_larger_than_the_arenas),
        cmocka_unit_test(a_field_may_be_empty_or_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
