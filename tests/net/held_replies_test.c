/* No player hears of a move before it is stored. */
#include "tests/support/daemon.h"

#include <sqlite3.h>

/* Returns the first comer's link, on which a FIRE at A1 is stored and waits for `second`. */
static struct link start_round(struct link *second)
{
    struct link first = first_comer("NEW battleship room=den");
    assert_starts(request(second, "NEW battleship room=den"), "OK new");
    assert_starts(request(second, "PLACE random"), "OK placed");
    const char *id = value_in(next_answer(&first), "id");
    link_close(&first);
    return first_comer(format("RESUME %s\nPLACE random\nFIRE A1", id));
}

static sqlite3 *lock(const char *path)
{
    sqlite3 *database = NULL;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    sqlite3_busy_timeout(database, PATIENCE_MILLISECONDS);
    assert_int_equal(sqlite3_exec(database, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    return database;
}

/* Two round trips let the server send whatever it was about to. */
static void assert_nothing_comes(struct link *link)
{
    struct link bystander = connect_script();
    assert_starts(request(&bystander, "INFO"), "OK info");
    link_close(&bystander);
    struct text line;
    assert_int_equal(link_read(link, &line, 0), LINK_TIMEOUT);
}

TEST(a_round_is_told_to_neither_player_until_it_is_stored)
{
    char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("held.db"));
    start_daemon("--data", path);
    struct link second = connect_script();
    struct link first = start_round(&second);
    sqlite3 *database = lock(path);
    link_send(&second, "FIRE B2");
    await_log("cannot write");
    assert_nothing_comes(&first);
    assert_nothing_comes(&second);
    sqlite3_close(database);
    assert_string_equal(value_in(next_answer(&first), "enemy_cell"), "B2");
    assert_string_equal(value_in(next_answer(&second), "enemy_cell"), "A1");
    link_close(&first);
    link_close(&second);
    stop_daemon();
}

TEST(a_repeated_shot_is_not_answered_until_it_is_stored)
{
    char path[256];
    char resume[64];
    snprintf(path, sizeof path, "%s", scratch_path("repeated.db"));
    start_daemon("--data", path);
    struct link first = connect_script();
    struct link second = connect_script();
    snprintf(resume, sizeof resume, "RESUME %s", value_in(request(&first, "NEW robots"), "id"));
    sqlite3 *database = lock(path);
    link_send(&first, "FIRE B2 shot=1");
    await_log("cannot write");
    link_send(&second, "%s\nFIRE B2 shot=1", resume);
    assert_nothing_comes(&second);
    sqlite3_close(database);
    char reply[256];
    snprintf(reply, sizeof reply, "%s", next_answer(&first));
    assert_string_equal(value_in(reply, "shots"), "1");
    assert_starts(next_answer(&second), "OK resumed");
    assert_string_equal(next_answer(&second), reply);
    link_close(&first);
    link_close(&second);
    stop_daemon();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_is_told_to_neither_player_until_it_is_stored),
        cmocka_unit_test(a_repeated_shot_is_not_answered_until_it_is_stored),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kill_daemon();
    return failed;
}
