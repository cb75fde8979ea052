/* Ratings, their margins and the verdicts on their gaps, for tables of every shape. */
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { MOST = 256 };

static int count;
static double points[MOST * MOST];
static struct rating ratings[MOST];
static struct rating_gap gaps[MOST * MOST];

static void start(int players)
{
    count = players;
    memset(points, 0, sizeof points);
}

static void score(int first, int second, double won, double lost)
{
    points[first * count + second] = won;
    points[second * count + first] = lost;
}

static void rate(struct rating_gap *wanted)
{
    REQUIRE(rate_entrants(&(struct cross_table){count, points}, ratings, wanted));
}

static bool near(double value, double expected)
{
    return fabs(value - expected) < 0.01;
}

/* With the extra draw, that is 75 to 25. */
TEST(odds_of_three_to_one_are_191_points)
{
    start(2);
    score(0, 1, 74.5, 24.5);
    rate(gaps);
    double margin = NORMAL_95 * 400 / M_LN10 / sqrt(100 * 0.75 * 0.25);
    REQUIRE(near(gaps[1].elo, 400 * log10(3)) && gaps[2].elo == -gaps[1].elo);
    REQUIRE(near(ratings[0].elo + ratings[1].elo, 3000));
    REQUIRE(near(gaps[1].margin, margin) && near(ratings[0].margin, margin / 2));
}

TEST(a_field_may_be_empty_or_of_one)
{
    REQUIRE(rate_entrants(&(struct cross_table){0}, NULL, NULL));
    start(1);
    rate(gaps);
    REQUIRE(ratings[0].elo == 1500 && isnan(ratings[0].margin) && gaps[0].p == 1);
}

TEST(players_who_never_met_do_not_move_each_other)
{
    start(200);
    score(7, 150, 15, 5);
    score(8, 9, 100, 0);
    rate(gaps);
    REQUIRE(near(ratings[7].elo, 1500 + 200 * log10(15.5 / 5.5)));
    REQUIRE(near(ratings[8].elo + ratings[9].elo, 3000));
    REQUIRE(ratings[0].elo == 1500 && isnan(ratings[0].margin));
    REQUIRE(isnan(gaps[7 * count + 9].margin) && gaps[7 * count + 9].p == 1);
}

TEST(a_hopeless_bot_leaves_the_others_margins_alone)
{
    start(3);
    score(0, 1, 211, 84);
    rate(gaps);
    REQUIRE(round(ratings[0].margin) == 22);
    score(0, 2, 295, 0);
    score(1, 2, 295, 0);
    rate(gaps);
    REQUIRE(round(ratings[0].margin) == 22 && round(gaps[1].margin) == 44);
}

/* The exact p of n wins in n games is 2^(1 - n). */
TEST(a_perfect_score_is_significant_once_it_is_long_enough)
{
    for (int games = 1; games <= 100; games++) {
        start(2);
        score(0, 1, games, 0);
        rate(gaps);
        REQUIRE(games == 6 || (gaps[1].p < SIGNIFICANCE) == (games > 6));
        REQUIRE(games < 20 || gaps[1].p < SIGNIFICANCE / 2016);
    }
}

TEST(one_win_does_not_show_a_bot_worse_than_one_with_many)
{
    start(3);
    score(0, 2, 1000, 0);
    score(1, 2, 1, 0);
    rate(gaps);
    REQUIRE(gaps[1].p > SIGNIFICANCE && gaps[2].p < 1e-6);
}

static double games_of(int player)
{
    double games = 0;
    for (int other = 0; other < count; other++)
        games += points[player * count + other] + points[other * count + player];
    return games;
}

/* At the maximum, each player is expected to take just the points that it took. */
static void assert_converged(void)
{
    double games[MOST];
    for (int i = 0; i < count; i++)
        games[i] = games_of(i);
    for (int i = 0; i < count; i++) {
        double surplus = 0;
        for (int j = 0; j < count; j++) {
            double met = points[i * count + j] + points[j * count + i];
            double draws = met > 0 ? met * (1 / games[i] + 1 / games[j]) / 2 : 0;
            double chance = 1 / (1 + pow(10, (ratings[j].elo - ratings[i].elo) / 400));
            surplus += points[i * count + j] + draws / 2 - (met + draws) * chance;
        }
        REQUIRE(fabs(surplus) < 1e-3 + 1e-6 * games[i]);
        REQUIRE(games[i] == 0 || isfinite(ratings[i].margin));
    }
}

TEST(chains_of_perfect_scores_converge_in_order)
{
    for (int reach = 1; reach <= MOST; reach *= 16) {
        start(MOST);
        for (int i = 0; i < MOST; i++) {
            for (int j = i + 1; j < MOST && j <= i + reach; j++)
                score(i, j, 2000, 0);
        }
        rate(NULL);
        assert_converged();
        for (int i = 1; i < MOST; i++)
            REQUIRE(ratings[i - 1].elo > ratings[i].elo);
    }
}

static double any_points(double chance_of_some)
{
    return simulated_uniform() < chance_of_some ? floor(pow(1e5, simulated_uniform())) : 0;
}

TEST(lopsided_tables_converge)
{
    for (int run = 0; run < 1000; run++) {
        start(2 + run % 40);
        double density = simulated_uniform() * 6 / count;
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < i; j++)
                score(i, j, any_points(density), any_points(density * (run % 3) / 4));
        }
        rate(NULL);
        assert_converged();
    }
}

TEST(identical_bots_are_seldom_told_apart)
{
    static const double elo[] = {-2000, 0, 0, 0, 0};
    for (enum schedule schedule = SCHEDULE_ALL; schedule <= SCHEDULE_SPARSE; schedule++) {
        int wrong = 0;
        for (int run = 0; run < 1000; run++)
            wrong += simulated_false_verdict(&(struct simulated_duels){5, 20, schedule, 0, elo});
        REQUIRE(wrong <= 50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odds_of_three_to_one_are_191_points),
        cmocka_unit_test(a_field_may_be_empty_or_of_one),
        cmocka_unit_test(players_who_never_met_do_not_move_each_other),
        cmocka_unit_test(a_hopeless_bot_leaves_the_others_margins_alone),
        cmocka_unit_test(a_perfect_score_is_significant_once_it_is_long_enough),
        cmocka_unit_test(one_win_does_not_show_a_bot_worse_than_one_with_many),
        cmocka_unit_test(chains_of_perfect_scores_converge_in_order),
        cmocka_unit_test(lopsided_tables_converge),
        cmocka_unit_test(identical_bots_are_seldom_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
