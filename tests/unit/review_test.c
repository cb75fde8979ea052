/* REVIEW, against the odds of HINT and against what chance must average. */
#include "tests/support/sessions.h"

#include <math.h>

static const char *review(struct session *session)
{
    const char *reply = ask(session, "REVIEW");
    if (reply[0] != '\0')
        return reply;
    pass_time(0);
    return heard(session);
}

static double figure_in(const char *reply, const char *key)
{
    return strtod(value_in(reply, key), NULL);
}

static void follow_hints(struct session *session, const char *rules, int seed, const char *strategy)
{
    const char *reply =
        ask(session, format("NEW battleship opponent=practice seed=%d %s", seed, rules));
    while (strstr(reply, "state=playing"))
        reply = ask(session,
                    format("FIRE %s", value_in(ask(session, format("HINT %s", strategy)), "cell")));
}

TEST(it_comes_after_a_game_of_battleship)
{
    open_referee((struct referee_settings){0});
    struct session *session = join();
    assert_starts(review(session), "ERR no-game");
    ask(session, "NEW robots");
    assert_starts(review(session), "ERR wrong-game");
    ask(session, "NEW battleship");
    assert_starts(review(session), "ERR hidden");
    ask(session, "RESIGN");
    assert_string_equal(review(session),
                        "OK review count=0 hits=0 expected=0.0 best=0.0 luck=0.0 worst=-\n");
}

/* With one ship of 5 on 5x5, each cell lies in 2 of 10 positions; after a hit at A1, A2 is in 1
 * of 2. */
TEST(its_chances_are_the_true_ones)
{
    open_referee((struct referee_settings){0});
    struct session *session = join();
    ask(session, "CONFIG size=5 fleet=5");
    ask(session, "CONFIG A A1 right");
    const char *const lines[] = {"NEW battleship config=sent",
                                 "PLACE random",
                                 "FIRE A1",
                                 "FIRE E5",
                                 "FIRE A2",
                                 "FIRE A3",
                                 "RESIGN"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_starts(ask(session, lines[i]), "OK");
    assert_string_equal(review(session),
                        "ROW shot=1 cell=A1 result=hit chance=20 best=20 best_cell=A1\n"
                        "ROW shot=2 cell=E5 result=miss chance=0 best=50 best_cell=A2 "
                        "target=x..../...../...../...../.....\n"
                        "ROW shot=3 cell=A2 result=hit chance=50 best=50 best_cell=A2\n"
                        "ROW shot=4 cell=A3 result=hit chance=100 best=100 best_cell=A3\n"
                        "OK review count=4 hits=3 expected=1.7 best=2.2 luck=1.3 worst=2\n");
    ask(session, "MODE human");
    assert_contains(review(session), "# Shot 2: E5 had a chance of 0%, where A2 (*) had 50%.\n");
    assert_contains(review(session), "luck gave you 1.3 of them");
}

TEST(luck_averages_out_and_skill_does_not)
{
    enum { GAMES = 60 };
    open_referee((struct referee_settings){0});
    struct session *session = join();
    const char *const names[] = {"expert", "random"};
    double given_up[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        double luck = 0;
        for (int seed = 0; seed < GAMES; seed++) {
            follow_hints(session, "", seed, names[i]);
            const char *reply = review(session);
            luck += figure_in(reply, "luck") / GAMES;
            given_up[i] += figure_in(reply, "best") - figure_in(reply, "expected");
        }
        REQUIRE(fabs(luck) < 1);
    }
    REQUIRE(given_up[1] > 10 * given_up[0]);
}

TEST(it_takes_turns_under_any_rules_and_may_be_left)
{
    open_referee((struct referee_settings){0});
    const char *const variants[] = {"rules=salvo", "rules=russian", "size=26x8 tell=hit"};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        struct session *session = join();
        follow_hints(session, variants[i], 1, "hunter");
        double shots = figure_in(ask(session, "STATUS"), "shots");
        REQUIRE(figure_in(review(session), "count") == shots);
        assert_string_equal(ask(session, "REVIEW"), "");
        session_end(session);
        pass_time(0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_after_a_game_of_battleship),
        cmocka_unit_test(its_chances_are_the_true_ones),
        cmocka_unit_test(luck_averages_out_and_skill_does_not),
        cmocka_unit_test(it_takes_turns_under_any_rules_and_may_be_left),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
