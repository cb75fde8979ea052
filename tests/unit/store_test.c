/* Games that go through the store, with no socket. */
#include "server/store/backup.h"
#include "server/store/store.h"
#include "tests/support/sessions.h"

#include <sqlite3.h>
#include <sys/stat.h>

static char path[256];

static void restart(void)
{
    open_referee((struct referee_settings){
        .data_path = path, .opponents_folder = "tests/opponents", .archive_limit = 1000});
}

static void start_on_new_file(const char *name)
{
    snprintf(path, sizeof path, "%s", scratch_path(name));
    restart();
}

static struct session *resume(const char *id)
{
    struct session *session = join();
    assert_starts(ask(session, format("RESUME %s", id)), "OK resumed");
    return session;
}

static const char *next_command(int step, struct rng *rng)
{
    static const char *const openings[] = {"robots",
                                           "battleship",
                                           "battleship opponent=sample",
                                           "battleship opponent=hunter",
                                           "battleship opponent=practice",
                                           "battleship opponent=sniper",
                                           "battleship opponent=expert"};
    static const char *const others[] = {"PLACE random", "PLACE M A1 A2", "PLACE random",
                                         "STATUS",       "HISTORY",       "REVEAL"};
    int side = step / 150 % (int)COUNT_OF(openings) == 0 ? classic_robot_rules.rows : CLASSIC_SIDE;
    if (step % 150 == 0)
        return format("NEW %s seed=1844674407370955%04d",
                      openings[step / 150 % (int)COUNT_OF(openings)], step / 2);
    if (step % 150 == 140)
        return "RESIGN";
    if (step % 150 < 6 || step % 5 == 0)
        return others[rng_below(rng, COUNT_OF(others))];
    int row = 1 + rng_below(rng, side);
    return format("FIRE %d,%d", row, 1 + rng_below(rng, side));
}

/* A digest of the replies, apart from ids, to a seeded run of commands. */
static uint64_t play(bool restarting)
{
    struct rng rng = rng_start(1, STREAM_HINTS);
    struct session *session = join();
    uint64_t digest = 0;
    for (int step = 0; step < 7 * 150; step++) {
        const char *reply = ask(session, next_command(step, &rng));
        const char *state = strstr(reply, " state=");
        for (const char *c = strstr(reply, " id=") ? state : reply; *c != '\0'; c++)
            digest = digest * 31 + (unsigned char)*c;
        assert_true(referee_commit(&referee));
        if (restarting && (step % 150 < 16 || step % 7 == 0)) {
            struct game_id id = session->player.seat->id;
            restart();
            session = resume(id.text);
        }
    }
    assert_int_equal(referee.table.seat_count, 1);
    return digest;
}

TEST(games_go_on_after_a_restart_exactly_as_they_would_have)
{
    start_on_new_file("steady.db");
    uint64_t undisturbed = play(false);
    start_on_new_file("restarted.db");
    assert_true(play(true) == undisturbed);
}

TEST(a_match_survives_with_its_pending_shot_and_a_fresh_clock)
{
    start_on_new_file("match.db");
    struct session *sides[] = {join(), join()};
    struct game_id ids[2];
    ask(sides[0], "NEW battleship room=den name=ann");
    ask(sides[1], "NEW battleship room=den name=bob");
    for (int side = 0; side < 2; side++) {
        ask(sides[side], "PLACE random");
        ask(sides[side], "FIRE A1");
        ids[side] = sides[side]->player.seat->id;
    }
    ask(sides[0], "FIRE B2");
    pass_time(119 * SECOND);
    assert_true(referee_commit(&referee));
    restart();
    assert_contains(ask(resume(ids[0].text), "STATUS"), "enemy_name=bob pending=B2 time_left=120 ");
    assert_contains(ask(resume(ids[1].text), "FIRE C3"), " enemy_cell=B2 ");
    pass_time(120 * SECOND);
    assert_true(referee_commit(&referee));
    restart();
    assert_contains(ask(resume(ids[1].text), "FIRE C4"), "forfeit");
    assert_starts(ask(join(), "RESULTS"),
                  "ROW room=den first=ann second=bob winner=- shots=2 reason=timeout");
}

TEST(only_replies_about_a_change_are_held)
{
    start_on_new_file("held.db");
    struct session *mover = join();
    struct session *reader = join();
    ask(mover, "NEW robots");
    ask(reader, "NEW robots");
    assert_true(mover->unsaved && referee_commit(&referee));
    mover->unsaved = reader->unsaved = false;
    ask(mover, "FIRE A1");
    ask(reader, "STATUS");
    assert_true(mover->unsaved && !reader->unsaved);
    ask(reader, format("RESUME %s", mover->player.seat->id.text));
    assert_true(reader->unsaved);
}

TEST(while_commits_fail_nothing_changes_and_no_clock_runs)
{
    start_on_new_file("locked.db");
    struct session *ann = join();
    struct session *bob = join();
    struct session *solo = join();
    ask(ann, "NEW battleship room=den");
    ask(bob, "NEW battleship room=den");
    ask(solo, "NEW battleship opponent=practice name=solo");
    assert_true(referee_commit(&referee));
    sqlite3 *meddler = NULL;
    REQUIRE(sqlite3_open(path, &meddler) == SQLITE_OK);
    REQUIRE(sqlite3_exec(meddler, "BEGIN IMMEDIATE", NULL, NULL, NULL) == SQLITE_OK);
    ask(bob, "PLACE random");
    assert_false(referee_commit(&referee));
    static const char *const changes[] = {"FIRE A1", "HINT", "RESIGN", "NEW robots",
                                          "NEW battleship room=x"};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_starts(ask(solo, changes[i]), "ERR storage");
    assert_starts(ask(solo, "FIRE Z1"), "ERR off-board");
    assert_contains(ask(solo, "STATUS"), " state=playing opponent=practice shots=0 ");
    assert_starts(ask(solo, "SCORES robots"), "OK scores");
    heard(ann);
    assert_starts(ask(ann, "PLACE A A1 down"), "ERR storage");
    struct game_id id = bob->player.seat->id;
    session_end(bob);
    referee.now += 5000 * SECOND;
    referee_tick(&referee);
    assert_contains(ask(ann, "STATUS"), " time_left=600 ");
    sqlite3_close(meddler);
    assert_true(referee_commit(&referee));
    pass_time(0);
    assert_contains(ask(resume(id.text), "STATUS"), " state=playing ");
    assert_contains(ask(ann, "STATUS"), " unplaced=A,B,F,S,M ");
    assert_contains(ask(ann, "STATUS"), " time_left=600 ");
    assert_starts(ask(solo, "FIRE A1"), "OK");
}

static int64_t ask_file(const char *sql)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;
    REQUIRE(sqlite3_open(path, &database) == SQLITE_OK);
    REQUIRE(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
    REQUIRE(sqlite3_step(statement) == SQLITE_ROW);
    int64_t answer = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return answer;
}

TEST(the_file_does_not_grow_as_games_come_and_expire)
{
    start_on_new_file("churn.db");
    int64_t first_size = 0;
    for (int wave = 0; wave < 8; wave++) {
        for (int i = 0; i < 1000; i++) {
            struct session *session = join();
            ask(session, "NEW battleship");
            session_end(session);
        }
        assert_true(referee_commit(&referee));
        assert_int_equal(ask_file("SELECT count(*) FROM games"), 1000);
        first_size = wave == 0 ? ask_file("PRAGMA page_count") : first_size;
        pass_time(3600 * SECOND);
    }
    assert_true(ask_file("PRAGMA page_count") <= first_size + 5);
    close_referee();
}

TEST(a_commit_to_a_file_that_has_moved_is_held_and_counts_once)
{
    start_on_new_file("moving.db");
    struct session *sides[] = {join(), join()};
    ask(sides[0], "NEW battleship room=den");
    ask(sides[1], "NEW battleship room=den");
    for (int side = 0; side < 2; side++) {
        ask(sides[side], "PLACE random");
        ask(sides[side], "FIRE A1");
    }
    assert_true(referee_commit(&referee));
    REQUIRE(rename(path, scratch_path("moved.db")) == 0);
    ask(sides[1], "RESIGN");
    assert_false(referee_commit(&referee));
    assert_starts(ask(join(), "NEW robots"), "ERR storage");
    REQUIRE(rename(scratch_path("moved.db"), path) == 0);
    referee.now += SECOND;
    assert_true(referee_commit(&referee));
    assert_int_equal(ask_file("SELECT count(*) FROM results"), 1);
}

TEST(an_idle_server_misses_its_file_within_a_second)
{
    start_on_new_file("idle.db");
    REQUIRE(rename(path, scratch_path("away.db")) == 0);
    pass_time(SECOND);
    assert_starts(ask(join(), "NEW robots"), "ERR storage");
    REQUIRE(rename(scratch_path("away.db"), path) == 0);
    pass_time(SECOND);
    assert_starts(ask(join(), "NEW robots"), "OK");
}

static int64_t log_size(void)
{
    struct stat status;
    REQUIRE(stat(format("%s-wal", path), &status) == 0);
    return status.st_size;
}

static void commit_shots(struct session *session, int count)
{
    for (int i = 0; i < count; i++) {
        assert_starts(ask(session, "FIRE A1"), "OK");
        assert_true(referee_commit(&referee));
    }
}

TEST(checkpoints_are_put_off_for_a_reader_and_then_shrink_the_log)
{
    start_on_new_file("read.db");
    struct session *session = join();
    ask(session, "NEW robots seed=2");
    commit_shots(session, 7000);
    assert_in_range(log_size(), 1, 17 << 20);
    sqlite3 *reader = NULL;
    REQUIRE(sqlite3_open(path, &reader) == SQLITE_OK);
    REQUIRE(sqlite3_exec(reader, "BEGIN; SELECT * FROM games", NULL, NULL, NULL) == SQLITE_OK);
    commit_shots(session, 7000);
    sqlite3_close(reader);
    commit_shots(session, 10);
    assert_true(log_size() > 25 << 20); /* none of those commits tried a checkpoint */
    pass_time(SECOND);
    assert_in_range(log_size(), 1, 64 << 10);
}

static void flip_bit(int64_t offset, int bit)
{
    FILE *file = fopen(path, "r+");
    REQUIRE(file && fseeko(file, offset, SEEK_SET) == 0);
    int byte = fgetc(file);
    REQUIRE(fseeko(file, offset, SEEK_SET) == 0 && fputc(byte ^ 1 << bit, file) != EOF);
    REQUIRE(fclose(file) == 0);
}

static bool is_mended_after_a_flip(const char *index, int from_the_end)
{
    start_on_new_file(format("%s-%d.db", index, from_the_end));
    close_referee();
    ask_file("INSERT INTO scores (game, name, shots, time) VALUES ('robots', 'ann', 7, ''), "
             "('robots', 'bob', 9, '') RETURNING 1");
    ask_file("INSERT INTO results (room, shots, reason, time) VALUES ('den', 1, '', ''), "
             "('attic', 2, '', '') RETURNING 1");
    int64_t page = ask_file(format("SELECT rootpage FROM sqlite_schema WHERE name = '%s'", index));
    flip_bit(page * ask_file("PRAGMA page_size") - from_the_end, from_the_end % 8);
    struct store *store = store_open(path, false);
    bool accepted = store && store_accept(store);
    store_close(store);
    if (accepted)
        assert_true(ask_file("SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
    return accepted;
}

TEST(a_flipped_bit_in_an_index_is_mended_or_refused)
{
    static const char *const indexes[] = {"scores_by_rank", "sqlite_autoindex_scores_1",
                                          "results_by_room"};
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        int mended = 0;
        for (int from_the_end = 1; from_the_end <= 16; from_the_end++)
            mended += is_mended_after_a_flip(indexes[i], from_the_end);
        assert_true(mended >= 8);
    }
}

TEST(a_move_is_appended_and_leaves_its_games_row_alone)
{
    start_on_new_file("append.db");
    struct session *session = join();
    ask(session, "NEW battleship opponent=hunter");
    ask(session, "PLACE random");
    assert_true(referee_commit(&referee));
    for (int square = 0; square < 10; square++) {
        fire_at(session, square);
        assert_true(referee_commit(&referee));
    }
    assert_int_equal(ask_file("SELECT count(*) FROM journal WHERE length(moves) > 0"), 10);
    assert_int_equal(ask_file("SELECT length(moves) FROM games"), 0);
}

/* The sleeper's moves are the oldest in the table when it has to be trimmed. */
TEST(old_moves_go_into_their_games_rows_and_none_is_lost)
{
    start_on_new_file("fold.db");
    struct session *sleeper = join();
    struct game_id ids[2];
    ask(sleeper, "NEW battleship opponent=practice");
    assert_true(referee_commit(&referee));
    ask(sleeper, "FIRE C3");
    ids[0] = sleeper->player.seat->id;
    struct session *busy = join();
    ask(busy, "NEW robots seed=2");
    ids[1] = busy->player.seat->id;
    for (int shot = 1; shot <= 300000; shot++) {
        ask(busy, "FIRE A1");
        if (shot % 5 == 0)
            assert_true(referee_commit(&referee));
        if (shot % 100000 == 0) {
            restart();
            busy = resume(ids[1].text);
        }
    }
    assert_in_range(ask_file("SELECT sum(length(moves)) FROM journal"), 1, 1100000);
    assert_contains(ask(busy, "HISTORY"), " shots=300000 count=1000 complete=no\n");
    assert_starts(ask(resume(ids[0].text), "HISTORY"), "ROW round=1 cell=C3 ");
}

TEST(a_new_game_never_gets_the_moves_of_one_that_is_gone)
{
    start_on_new_file("numbers.db");
    struct session *session = join();
    ask(session, "NEW robots seed=2");
    assert_true(referee_commit(&referee));
    commit_shots(session, 3);
    session_end(session);
    pass_time(3600 * SECOND);
    assert_true(referee_commit(&referee));
    restart();
    session = join();
    ask(session, "NEW robots seed=2");
    struct game_id id = session->player.seat->id;
    assert_true(referee_commit(&referee));
    restart();
    assert_contains(ask(resume(id.text), "STATUS"), " shots=0 ");
}

/* Copies the file as a crash would leave it, and goes on from the copy. */
static void crash_and_restart(void)
{
    static int copies;
    const char *copy = scratch_path(format("crashed-%d.db", copies++));
    REQUIRE(store_back_up(path, copy));
    close_referee();
    snprintf(path, sizeof path, "%s", copy);
    restart();
}

TEST(rows_that_were_put_off_survive_a_crash_and_count_once)
{
    start_on_new_file("busy.db");
    struct session *session = join();
    struct game_id ids[600];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        static const char *const steps[] = {"NEW battleship", "PLACE random", "FIRE A1"};
        for (size_t step = 0; step < COUNT_OF(steps); step++) {
            ask(session, steps[step]);
            assert_true(referee_commit(&referee));
        }
        ids[i] = session->player.seat->id;
    }
    assert_in_range(ask_file("SELECT count(*) FROM archive"), 1, COUNT_OF(ids) - 10);
    for (int crashes = 0; crashes < 3; crashes++) {
        session = join();
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            assert_contains(ask(session, format("HISTORY %s", ids[i].text)),
                            i + 1 < COUNT_OF(ids) ? "state=lost shots=1 "
                                                  : "state=playing shots=1 ");
        crash_and_restart();
        assert_int_equal(ask_file("SELECT count(*) FROM archive"), COUNT_OF(ids) - 1);
        assert_int_equal(ask_file("SELECT count(*) FROM games"), 1);
    }
}

TEST(a_failed_commit_holds_no_reply_about_a_game_that_it_only_tidies)
{
    start_on_new_file("tidy.db");
    struct session *mover = join();
    struct session *reader = join();
    ask(mover, "NEW robots");
    assert_true(referee_commit(&referee));
    ask(reader, "NEW robots");
    assert_true(referee_commit(&referee));
    reader->unsaved = false;
    referee.now += SECOND / 2;
    REQUIRE(rename(path, scratch_path("untidy.db")) == 0);
    ask(mover, "FIRE A1");
    assert_false(referee_commit(&referee));
    ask(reader, "STATUS");
    assert_false(reader->unsaved);
}

TEST(the_journal_stays_short_when_it_holds_rows_and_no_moves)
{
    start_on_new_file("rows.db");
    struct session *session = join();
    for (int i = 0; i < 3000; i++) {
        ask(session, "NEW battleship");
        assert_true(referee_commit(&referee));
    }
    assert_in_range(ask_file("SELECT sum(length(rows)) FROM journal"), 1, 300000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_go_on_after_a_restart_exactly_as_they_would_have),
        cmocka_unit_test(a_match_survives_with_its_pending_shot_and_a_fresh_clock),
        cmocka_unit_test(only_replies_about_a_change_are_held),
        cmocka_unit_test(while_commits_fail_nothing_changes_and_no_clock_runs),
        cmocka_unit_test(the_file_does_not_grow_as_games_come_and_expire),
        cmocka_unit_test(a_commit_to_a_file_that_has_moved_is_held_and_counts_once),
        cmocka_unit_test(an_idle_server_misses_its_file_within_a_second),
        cmocka_unit_test(checkpoints_are_put_off_for_a_reader_and_then_shrink_the_log),
        cmocka_unit_test(a_flipped_bit_in_an_index_is_mended_or_refused),
        cmocka_unit_test(a_move_is_appended_and_leaves_its_games_row_alone),
        cmocka_unit_test(old_moves_go_into_their_games_rows_and_none_is_lost),
        cmocka_unit_test(a_new_game_never_gets_the_moves_of_one_that_is_gone),
        cmocka_unit_test(rows_that_were_put_off_survive_a_crash_and_count_once),
        cmocka_unit_test(a_failed_commit_holds_no_reply_about_a_game_that_it_only_tidies),
        cmocka_unit_test(the_journal_stays_short_when_it_holds_rows_and_no_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
