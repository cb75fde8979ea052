/* HISTORY, EXPORT and the archive, in memory and in a data file. */
#include "protocol/wire/wire.h"
#include "tests/support/sessions.h"

static char path[256];
static struct referee_settings settings;

static void start(const char *file, size_t archive_limit)
{
    snprintf(path, sizeof path, "%s", file ? scratch_path(file) : "");
    settings = (struct referee_settings){.data_path = file ? path : NULL,
                                         .opponents_folder = "tests/opponents",
                                         .archive_limit = archive_limit};
    open_referee(settings);
}

static void restart_if_stored(void)
{
    assert_true(referee_commit(&referee));
    if (settings.data_path)
        open_referee(settings);
}

static const char *ask_about(const char *verb, struct game_id id)
{
    struct session *session = join();
    const char *reply = ask(session, format("%s %s", verb, id.text));
    session_end(session);
    return reply;
}

/* Adds the row that HISTORY must have for this reply to FIRE. */
static void expect_row(struct buffer *rows, const char *reply)
{
    static const char *const keys[] = {"ship", "enemy", "enemy_cell", "enemy_ship"};
    char line[256];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(reply, "\n"), reply);
    buffer_printf(rows, "ROW round=%s cell=%s result=%s", value_in(line, "shots"),
                  value_in(line, "cell"), text_quote(answer_word(text_of(line))).text);
    for (size_t i = 0; strstr(line, " enemy=") && i < COUNT_OF(keys); i++)
        buffer_printf(rows, " %s=%s", keys[i], value_in(line, keys[i]));
    buffer_printf(rows, "\n");
}

static void expect_history(struct game_id id, struct buffer *rows)
{
    buffer_printf(rows, "OK history ");
    const char *history = ask_about("HISTORY", id);
    assert_starts(history, rows->bytes);
    assert_contains(history, " complete=yes\n");
    buffer_free(rows);
}

TEST(history_repeats_what_each_shot_was_told_even_after_new_and_a_restart)
{
    static const char *const games[] = {"robots", "battleship", "battleship opponent=sample",
                                        "battleship opponent=practice",
                                        "battleship opponent=expert"};
    for (size_t i = 0; i < 2 * COUNT_OF(games); i++) {
        start(i % 2 ? "told.db" : NULL, 5);
        struct session *session = join();
        struct buffer rows = {0};
        ask(session, format("NEW %s seed=%zu", games[i / 2], i));
        struct game_id id = session->player.seat->id;
        ask(session, "PLACE random");
        for (int shot = 0; seat_state(session->player.seat) == STATE_PLAYING; shot++) {
            expect_row(&rows,
                       fire_at(session, i < 2 ? shot / 5 % 5 * 10 + shot % 5 : shot * 37 % 100));
            assert_true(referee_commit(&referee));
        }
        ask(session, "NEW robots");
        restart_if_stored();
        expect_history(id, &rows);
        assert_starts(ask_about("RESUME", id), "ERR unknown-id");
    }
}

TEST(in_a_match_each_sees_its_own_side_and_no_shot_that_waits)
{
    for (int stored = 0; stored < 2; stored++) {
        start(stored ? "match.db" : NULL, 5);
        struct session *sides[] = {join(), join()};
        struct buffer rows[2] = {{0}};
        for (int side = 0; side < 2; side++)
            ask(sides[side], "NEW battleship room=r");
        struct game_id ids[] = {sides[0]->player.seat->id, sides[1]->player.seat->id};
        for (int side = 0; side < 2; side++)
            ask(sides[side], "PLACE random");
        for (int round = 0; round < 16; round++) {
            int late = round % 2;
            fire_at(sides[!late], round);
            assert_lacks(ask(sides[late], "HISTORY"), format("round=%d ", round + 1));
            expect_row(&rows[late], fire_at(sides[late], 99 - round));
            expect_row(&rows[!late], heard(sides[!late]));
        }
        fire_at(sides[0], 55);
        ask(sides[1], "NEW robots");
        assert_lacks(ask_about("EXPORT", ids[0]), "F6 complete");
        assert_contains(ask_about("EXPORT", ids[1]), "OK export shots=A1,J9,A3,J7,");
        restart_if_stored();
        expect_history(ids[1], &rows[1]);
        struct session *first = join();
        ask(first, format("RESUME %s", ids[0].text));
        ask(first, "NEW robots");
        restart_if_stored();
        expect_history(ids[0], &rows[0]);
        assert_contains(ask_about("HISTORY", ids[1]), " state=lost shots=16 count=16 ");
    }
}

TEST(robot_world_keeps_its_latest_thousand_moves)
{
    start(NULL, 0);
    struct session *session = join();
    ask(session, "NEW robots seed=2");
    ask(session, "FIRE A4");
    for (int shot = 2; shot <= 1000; shot++)
        ask(session, "FIRE A4");
    assert_starts(ask(session, "HISTORY"), "ROW round=1 cell=A4 result=jumped\nROW round=2 ");
    assert_contains(ask(session, "HISTORY"), " shots=1000 count=1000 complete=yes\n");
    ask(session, "FIRE A1");
    assert_starts(ask(session, "HISTORY"), "ROW round=2 cell=A4 result=miss\n");
    assert_contains(ask(session, "HISTORY"),
                    "ROW round=1001 cell=A1 result=miss\nOK history "
                    "game=robots state=playing shots=1001 count=1000 complete=no\n");
}

TEST(the_archive_keeps_the_latest_finished_games_and_no_others)
{
    for (int stored = 0; stored < 2; stored++) {
        start(stored ? "bound.db" : NULL, 3);
        struct session *session = join();
        struct game_id ids[8];
        for (size_t i = 0; i < COUNT_OF(ids); i++) {
            ask(session, "NEW robots");
            ids[i] = session->player.seat->id;
            if (i > 0) /* which is not committed yet */
                assert_starts(ask_about("HISTORY", ids[i - 1]),
                              "OK history game=robots state=lost");
            assert_true(referee_commit(&referee));
        }
        session_end(session);
        pass_time(3600 * SECOND);
        restart_if_stored();
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            assert_starts(ask_about("HISTORY", ids[i]), i >= 4 && i < 7 ? "OK" : "ERR unknown-id");
        assert_contains(ask(join(), "INFO"), " games=0 ");
    }
}

TEST(people_get_a_table)
{
    start(NULL, 0);
    struct session *human = join_as_human();
    ask(human, "NEW battleship opponent=sample");
    assert_starts(ask(human, "HISTORY"), "# No round has been played.\nOK history");
    ask(human, "PLACE random");
    ask(human, "FIRE A9");
    ask(human, "FIRE A10");
    assert_contains(ask(human, "HISTORY"), "#       2  A10 sank the minesweeper        A1  ");
    ask(human, "NEW robots seed=2");
    ask(human, "FIRE A4");
    assert_contains(ask(human, "HISTORY"), "#       1  A4  hit: it jumped\n");
    close_referee();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(history_repeats_what_each_shot_was_told_even_after_new_and_a_restart),
        cmocka_unit_test(in_a_match_each_sees_its_own_side_and_no_shot_that_waits),
        cmocka_unit_test(robot_world_keeps_its_latest_thousand_moves),
        cmocka_unit_test(the_archive_keeps_the_latest_finished_games_and_no_others),
        cmocka_unit_test(people_get_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
