/* The sequential tests stop when they should, and hold their error rates. */
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

enum { RUNS = 4000, MOST_WRONG = RUNS / 20 };

static double nothing(void)
{
    return 0;
}

static double even_noise(void)
{
    return 40 * simulated_uniform() - 20;
}

static double rare_failures(void)
{
    return simulated_uniform() < 0.02 ? 49 : -1;
}

static struct sprt sprt_of_duels(int wins, int draws, int losses, double elo)
{
    struct sample lead = {0};
    for (int i = 0; i < wins + draws + losses; i++)
        sample_add(&lead, i < wins ? 0.5 : i < wins + draws ? 0 : -0.5);
    return sprt_of_points(lead, elo);
}

TEST(a_constant_difference_stops_but_not_at_once)
{
    double better = 0, equal = 0;
    REQUIRE(sprt_of_shots((struct sample){0}, 2).verdict == SPRT_UNDECIDED);
    REQUIRE(simulate_solo_sprt(nothing, 10, 2, &better) == SPRT_BETTER);
    REQUIRE(simulate_solo_sprt(nothing, 0, 2, &equal) == SPRT_NOT_BETTER);
    REQUIRE(better > 10 && better < 50 && equal > 50 && equal < 100);
}

TEST(streaks_of_duels_stop_but_not_at_once)
{
    REQUIRE(sprt_of_duels(0, 0, 0, 50).llr == 0);
    REQUIRE(sprt_of_duels(4, 0, 0, 1000).verdict == SPRT_UNDECIDED);
    REQUIRE(sprt_of_duels(0, 10, 0, 50).verdict == SPRT_UNDECIDED);
    REQUIRE(sprt_of_duels(30, 0, 0, 50).verdict == SPRT_BETTER);
    REQUIRE(sprt_of_duels(0, 30, 0, 50).verdict == SPRT_NOT_BETTER);
    REQUIRE(sprt_of_duels(0, 0, 30, 50).verdict == SPRT_NOT_BETTER);
}

static void assert_solo_errors_hold(double (*saving)(void), double delta)
{
    int false_yes = 0, false_no = 0;
    double played = 0;
    for (int run = 0; run < RUNS; run++) {
        false_yes += simulate_solo_sprt(saving, 0, delta, &played) == SPRT_BETTER;
        false_no += simulate_solo_sprt(saving, delta, delta, &played) == SPRT_NOT_BETTER;
    }
    REQUIRE(false_yes <= MOST_WRONG && false_no <= MOST_WRONG);
}

TEST(solo_errors_hold_also_with_rare_failures)
{
    assert_solo_errors_hold(even_noise, 3);
    assert_solo_errors_hold(rare_failures, 1);
}

TEST(duel_errors_hold)
{
    int false_yes = 0, false_no = 0;
    double played = 0;
    for (int run = 0; run < RUNS; run++) {
        false_yes += simulate_duel_sprt(0, 0.3, 100, &played) == SPRT_BETTER;
        false_no += simulate_duel_sprt(100, 0.3, 100, &played) == SPRT_NOT_BETTER;
    }
    REQUIRE(false_yes <= MOST_WRONG && false_no <= MOST_WRONG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_difference_stops_but_not_at_once),
        cmocka_unit_test(streaks_of_duels_stop_but_not_at_once),
        cmocka_unit_test(solo_errors_hold_also_with_rare_failures),
        cmocka_unit_test(duel_errors_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
