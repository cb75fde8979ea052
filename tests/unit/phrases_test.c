/* What people type in place of commands. */
#include "tests/support/sessions.h"

static struct session *person;

static void start(void)
{
    open_referee((struct referee_settings){0});
    person = join_as_human();
}

/* Human mode keeps its one OK or ERR line, which this returns. */
static const char *typed(const char *line)
{
    const char *reply = ask(person, line);
    while (reply[0] == '#' || reply[0] == 'R')
        reply = strchr(reply, '\n') + 1;
    assert_string_equal(strchr(reply, '\n'), "\n");
    return reply;
}

static const char *const a_game[][2] = {
    {"new battleship expert seed=1", "OK new game=battleship"},
    {"battleship b1 h", "OK placed ship=B cells=B1,B2,B3,B4 "},
    {"c1 horizontal", "OK placed ship=A cells=C1,C2,C3,C4,C5 "},
    {"place d1-f1", "OK placed ship=F cells=D1,E1,F1 "},
    {"Aircraft Carrier (A,1) across", "OK placed ship=A cells=A1,"},
    {"RANDOM", "OK placed ship=S,M "},
    {"b3", "OK"},
    {"2 4", "OK"},
    {"shoot c5", "OK"},
    {"board", "OK status"},
    {"?", "OK help"},
    {"? fire", "OK help"},
    {"scores", "OK scores"},
    {"Give  Up", "OK resigned"},
    {"export", "OK export shots=B3,B4,C5 "},
    {"again", "OK new game=battleship"},
    {"again", "ERR not-ready"},
    {"surrender", "OK resigned"},
    {"rematch", "OK new game=battleship"},
    {"exit", "OK bye"},
};

TEST(a_whole_game_needs_no_verb)
{
    start();
    for (size_t i = 0; i < COUNT_OF(a_game); i++)
        assert_starts(typed(a_game[i][0]), a_game[i][1]);
    person = join_as_human();
    assert_string_equal(typed("q"), "OK bye\n");
}

TEST(script_mode_takes_none_of_it)
{
    start();
    struct session *script = join();
    ask(script, "NEW battleship");
    for (size_t i = 0; i < COUNT_OF(a_game); i++)
        assert_starts(ask(script, a_game[i][0]), "ERR ");
    assert_starts(ask(script, "PLAY"), "ERR unknown-command");
    assert_contains(ask(script, "STATUS"), " state=placing opponent=classic ");
}

TEST(a_rematch_keeps_the_game_the_opponent_and_the_name_but_not_the_seed)
{
    start();
    assert_starts(typed("again"), "ERR no-game");
    typed("NEW battleship opponent=hunter name=ann seed=5");
    typed("resign");
    assert_contains(typed("again"), " opponent=hunter ");
    assert_string_equal(person->player.seat->name.text, "ann");
    typed("resign");
    assert_lacks(typed("reveal"), "seed=5\n");
    typed("robots");
    typed("resign");
    assert_starts(typed("play again"), "OK new game=robots");
}

TEST(a_rematch_in_a_room_waits_for_the_same_player)
{
    start();
    struct session *bob = join_as_human();
    ask(person, "NEW battleship room=den name=ann");
    ask(bob, "NEW battleship room=den name=bob");
    ask(bob, "give up");
    assert_contains(ask(bob, "again"), "for ann to type");
    assert_string_equal(ask(join(), "NEW battleship room=den name=cy"), "");
    heard(person);
    assert_contains(typed("again"), " opponent=player ");
    assert_contains(typed("board"), " enemy_name=bob ");
}

TEST(a_games_name_alone_never_costs_a_running_game)
{
    start();
    assert_starts(typed("battleship hunter"), "OK new game=battleship");
    assert_starts(typed("battleship"), "ERR unknown-command");
    assert_starts(typed("robots"), "ERR unknown-command");
    assert_starts(typed("battleship b1 sideways"), "ERR syntax that is not a direction");
    assert_contains(typed("board"), " opponent=hunter ");
}

TEST(a_suggestion_is_made_only_if_it_is_likely_right)
{
    static const char *const cases[][2] = {
        {"b2 c7 h4", "one at a time"}, {"undo", "HELP lists"},      {"stat", "mean STATUS"},
        {"move", "HELP lists"},        {"res", "HELP lists"},       {"wire", "HELP lists"},
        {"no", "HELP lists"},          {"give up", "mean RESIGN?"}, {"ifre b3", "mean FIRE?"},
        {"hlep", "mean HELP?"},        {"oponnents", "OPPONENTS?"}, {"battleship b1 h", "PLACE"},
    };
    start();
    struct session *script = join();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(ask(script, cases[i][0]), cases[i][1]);
}

TEST(an_arrow_key_is_named_with_its_cure)
{
    start();
    typed("robots");
    assert_contains(typed("\x1b[Afire b3"),
                    "ERR unknown-command the line has the code of an arrow");
    assert_contains(typed("fire b\x1b[D3"), "rlwrap nc");
    assert_contains(typed("NEW \x1b[Arobots"), "ERR unknown-game the line has the code");
    assert_contains(typed("board"), " shots=0 ");
}

TEST(robot_world_shows_past_shots_and_which_still_hold)
{
    start();
    typed("NEW robots seed=2");
    typed("a1");
    assert_contains(ask(person, "a2"), "A or 1  o [o] .  .  .\n");
    assert_contains(ask(person, "a4"), "A or 1  ?  ?  . [x] .\n");
}

TEST(a_hint_draws_its_odds_once)
{
    start();
    typed("NEW battleship practice");
    const char *hint = ask(person, "hint");
    assert_contains(hint, "#   A   8   11   14   16   17   17   16   14   11    8 \n");
    assert_lacks(hint, "|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_game_needs_no_verb),
        cmocka_unit_test(script_mode_takes_none_of_it),
        cmocka_unit_test(a_rematch_keeps_the_game_the_opponent_and_the_name_but_not_the_seed),
        cmocka_unit_test(a_rematch_in_a_room_waits_for_the_same_player),
        cmocka_unit_test(a_games_name_alone_never_costs_a_running_game),
        cmocka_unit_test(a_suggestion_is_made_only_if_it_is_likely_right),
        cmocka_unit_test(an_arrow_key_is_named_with_its_cure),
        cmocka_unit_test(robot_world_shows_past_shots_and_which_still_hold),
        cmocka_unit_test(a_hint_draws_its_odds_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
