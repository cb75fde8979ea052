#include "server/store/internal.h"
#include "server/store/store.h"
#include "tests/support/sessions.h"

/* Plays the session's game of Battleship to a win, with just this many misses. */
static const char *win(struct session *session, int misses)
{
    const char *reply = "";
    for (int cell = -1; misses-- > 0;)
        fire_at(session, cell = next_water_cell(session, SECOND_SIDE, cell));
    for (int cell = -1; (cell = next_ship_cell(session, SECOND_SIDE, cell)) >= 0;)
        reply = fire_at(session, cell);
    assert_contains(reply, "state=won");
    return reply;
}

static const char *win_as(struct session *session, const char *name, int misses)
{
    ask(session, format("NEW battleship opponent=practice name=%s", name));
    return win(session, misses);
}

static void check_the_table(void)
{
    struct session *session = join_as_human();
    assert_contains(win_as(session, "ann", 5), "you are number 1!");
    referee_commit(&referee);
    assert_contains(win_as(session, "bob", 3), "you are number 1!");
    referee_commit(&referee);
    assert_contains(win_as(session, "Ann", 3), "you are number 2!");
    referee_commit(&referee);
    assert_lacks(win_as(session, "bob", 3), "high score");
    assert_lacks(win_as(session, "bob", 9), "high score");
    win_as(session, "cy", 4);
    const char *table = ask(session, "SCORES battleship");
    assert_starts(table, "ROW rank=1 name=bob shots=20 date=2");
    assert_contains(table, "\nROW rank=2 name=ann shots=20 date=2");
    assert_contains(table, "\nROW rank=3 name=cy shots=21 date=2");
    assert_contains(table, "\n#      3     21  2");
    assert_contains(table, "\nOK scores count=3\n");
    assert_contains(ask(session, "SCORES battleship limit=2"), "OK scores count=2\n");
    assert_contains(ask(session, "SCORES robots"), "OK scores count=0\n");
}

TEST(each_name_has_its_best_win_and_the_earlier_leads)
{
    open_referee((struct referee_settings){0});
    check_the_table();
    char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("scores.db"));
    open_referee((struct referee_settings){.data_path = path});
    check_the_table();
    open_referee((struct referee_settings){.data_path = path});
    assert_contains(ask(join(), "SCORES battleship"), "OK scores count=3\n");
    close_referee();
}

TEST(a_win_with_help_or_no_name_does_not_count)
{
    static const char *const games[][2] = {
        {"opponent=practice", "STATUS"},
        {"opponent=practice name=a seed=1", "STATUS"},
        {"opponent=practice name=a", "HINT random"},
        {"opponent=classic name=a", "PLACE random"},
    };
    open_referee((struct referee_settings){0});
    struct session *session = join();
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        ask(session, format("NEW battleship %s", games[i][0]));
        ask(session, games[i][1]);
        win(session, 0);
    }
    assert_string_equal(ask(session, "SCORES battleship"), "OK scores count=0\n");
    open_referee((struct referee_settings){.debug = true});
    win_as(join(), "a", 0);
    assert_string_equal(ask(join(), "SCORES battleship"), "OK scores count=0\n");
}

TEST(a_win_among_robots_counts)
{
    open_referee((struct referee_settings){0});
    struct session *session = join();
    ask(session, "NEW robots name=r2");
    int shots = 0;
    for (; seat_state(session->player.seat) == STATE_PLAYING; shots++)
        ask(session, format("FIRE %d,%d", 1 + shots / 5 % 5, 1 + shots % 5));
    assert_starts(ask(session, "SCORES robots"),
                  format("ROW rank=1 name=r2 shots=%d date=", shots));
}

static void count_score(void *count, const struct score *score)
{
    assert_true(score->shots >= 1 && score->shots <= SCORES_KEPT);
    ++*(int *)count;
}

static void count_result(void *count, const struct room_result *result)
{
    assert_int_equal(result->shots, RESULTS_KEPT + 5 - ++*(int *)count);
}

TEST(both_tables_are_bounded)
{
    struct store *store = store_open(NULL, false);
    REQUIRE(store && store_begin(store));
    for (uint64_t shots = SCORES_KEPT + 5; shots > 0; shots--)
        assert_true(store_add_score(
            store, &(struct score){"robots", format("n%d", (int)shots), shots, NULL}));
    for (uint64_t i = 0; i < RESULTS_KEPT + 5; i++)
        assert_true(
            store_add_result(store, &(struct room_result){"den", "", "", "", i, "sunk", NULL}));
    assert_true(store_end(store, true));
    int counts[2] = {0, 0};
    assert_true(store_list_scores(store, "robots", -1, count_score, &counts[0]));
    assert_true(store_list_results(store, "den", -1, count_result, &counts[1]));
    assert_int_equal(counts[0], SCORES_KEPT);
    assert_int_equal(counts[1], RESULTS_KEPT);
    assert_int_equal(store_rank(store, &(struct score){"robots", "late", SCORES_KEPT, NULL}), 0);
    store_close(store);
}

static int count_scores(struct store *store, const char *where)
{
    int count = 0;
    assert_true(
        sql_ask_number(store, format("SELECT count(*) FROM scores WHERE %s", where), &count));
    return count;
}

TEST(no_guest_pushes_out_the_score_of_an_account)
{
    struct store *store = store_open(NULL, false);
    REQUIRE(store && sql_execute(store, "INSERT INTO owners VALUES ('ann'), ('bob')"));
    assert_true(store_add_score(store, &(struct score){"robots", "ann", 40, NULL}));
    for (int i = 0; i < SCORES_KEPT + 5; i++)
        assert_true(store_add_score(store, &(struct score){"robots", format("n%d", i), 9, NULL}));
    assert_int_equal(store_rank(store, &(struct score){"robots", "late", 9, NULL}), 0);
    assert_true(store_add_score(store, &(struct score){"robots", "bob", 41, NULL}));
    assert_int_equal(count_scores(store, "name = 'ann'"), 1);
    assert_int_equal(count_scores(store, "shots = 9"), SCORES_KEPT - 1);
    assert_int_equal(store_rank(store, &(struct score){"robots", "bob", 39, NULL}), SCORES_KEPT);
    assert_int_equal(count_scores(store, "1"), SCORES_KEPT);
    store_close(store);
}

TEST(a_flood_of_wins_under_other_rules_displaces_no_score)
{
    struct rule_options russian;
    REQUIRE(rule_options_parse(&russian, &battleship_kind, text_of("rules=russian"),
                               &(struct refusal){0}));
    struct score_table table = score_table_of(&russian.rules);
    struct store *store = store_open(NULL, false);
    REQUIRE(store && store_add_score(store, &(struct score){table.name, "first", 60, NULL}));
    assert_true(store_add_score(store, &(struct score){"robots size=6", "first", 60, NULL}));
    assert_true(sql_execute(
        store,
        format("WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
               "INSERT INTO scores (game, name, shots, time) SELECT 'robots size=' || i || 'x5', "
               "'flood', 1, '' FROM n",
               SCORES_IN_ALL)));
    assert_int_equal(store_rank(store, &(struct score){"robots size=6", "late", 1, NULL}), 0);
    assert_true(store_add_score(store, &(struct score){"robots size=6", "late", 1, NULL}));
    assert_true(store_add_score(store, &(struct score){"robots size=6", "first", 50, NULL}));
    assert_true(store_add_score(store, &(struct score){table.name, "late", 55, NULL}));
    assert_int_equal(count_scores(store, "name = 'first' AND shots IN (50, 60)"), 2);
    assert_int_equal(count_scores(store, "name = 'first' AND shots = 50"), 1);
    assert_int_equal(count_scores(store, "name = 'late'"), 1);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_has_its_best_win_and_the_earlier_leads),
        cmocka_unit_test(a_win_with_help_or_no_name_does_not_count),
        cmocka_unit_test(a_win_among_robots_counts),
        cmocka_unit_test(both_tables_are_bounded),
        cmocka_unit_test(no_guest_pushes_out_the_score_of_an_account),
        cmocka_unit_test(a_flood_of_wins_under_other_rules_displaces_no_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
