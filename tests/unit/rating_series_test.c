/* Series of duels are weighed so that what their games share brings no false verdicts. */
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

enum { RUNS = 2000, LENGTH = 20 };

/* In each series one bot or the other is ahead by `spread` Elo. */
static int false_verdicts(int series, double spread)
{
    int wrong = 0;
    for (int run = 0; run < RUNS; run++) {
        struct sample shares = {0};
        for (int i = 0; i < series; i++) {
            double ahead = simulated_uniform() < 0.5 ? spread : -spread, points = 0;
            for (int game = 0; game < LENGTH; game++)
                points += simulated_duel(ahead, 0);
            sample_add(&shares, points / LENGTH);
        }
        double games = series_worth(shares, LENGTH), share = sample_mean(shares);
        double points[4] = {0, games * share, games * (1 - share), 0};
        struct rating ratings[2];
        struct rating_gap gaps[4];
        REQUIRE(rate_entrants(&(struct cross_table){2, points}, ratings, gaps));
        wrong += gaps[1].p < SIGNIFICANCE;
    }
    return wrong;
}

TEST(equal_bots_are_seldom_told_apart_however_their_series_differ)
{
    static const double spreads[] = {0, 100, 2000};
    for (int i = 0; i < 3; i++) {
        REQUIRE(false_verdicts(10, spreads[i]) <= RUNS / 20);
        REQUIRE(false_verdicts(30, spreads[i]) <= RUNS / 20);
    }
}

TEST(a_series_is_worth_from_one_game_to_all_of_its_own)
{
    struct sample alike = {0}, opposed = {0}, single = {0};
    for (int i = 0; i < 10; i++) {
        sample_add(&alike, 0.7 + i * 0.001);
        sample_add(&opposed, i % 2);
    }
    sample_add(&single, 0.5);
    REQUIRE(series_worth(alike, LENGTH) == 10 * LENGTH);
    REQUIRE(series_worth(opposed, LENGTH) == 10);
    REQUIRE(series_worth(single, LENGTH) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_bots_are_seldom_told_apart_however_their_series_differ),
        cmocka_unit_test(a_series_is_worth_from_one_game_to_all_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
