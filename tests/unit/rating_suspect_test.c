/* Which solo scores are suspect. */
#include "clients/arena/statistics.h"
#include "tests/support/testing.h"

TEST(a_peeker_is_flagged_within_a_few_games)
{
    REQUIRE(score_is_suspect(false, (const int[101]){[17] = 1}, 100, 0));
    REQUIRE(score_is_suspect(false, (const int[101]){[30] = 5}, 100, 0));
    REQUIRE(score_is_suspect(false, (const int[101]){[17] = 1, [44] = 9}, 100, 0));
    REQUIRE(score_is_suspect(true, (const int[11]){[10] = 2}, 10, 0));
}

TEST(luck_is_not_suspect)
{
    REQUIRE(!score_is_suspect(false, (const int[1]){0}, 0, 0));
    REQUIRE(!score_is_suspect(false, (const int[101]){[22] = 1, [30] = 1}, 100, 0));
    REQUIRE(!score_is_suspect(true, (const int[101]){[5] = 1}, 100, 0));
}

TEST(resigning_long_games_is_not_suspect)
{
    const int short_games[101] = {[28] = 20, [30] = 25};
    REQUIRE(!score_is_suspect(false, short_games, 100, 955));
    REQUIRE(score_is_suspect(false, short_games, 100, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peeker_is_flagged_within_a_few_games),
        cmocka_unit_test(luck_is_not_suspect),
        cmocka_unit_test(resigning_long_games_is_not_suspect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
