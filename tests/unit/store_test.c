/* Games that go through the store, with no socket. */
#include "protocol/games/robots.h"
#include "server/store/internal.h"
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
    assert_int_equal(referee.table.census.seats, 1);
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
        pass_time(SECOND);
        pass_time(3600 * SECOND);
        first_size = wave == 0 ? ask_file("PRAGMA page_count") : first_size;
    }
    assert_true(ask_file("PRAGMA page_count") <= first_size + first_size / 5);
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

TEST(replaced_games_survive_a_crash_and_count_once)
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

TEST(a_failed_commit_holds_no_reply_about_another_game)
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

TEST(a_long_game_of_robots_keeps_its_latest_moves_and_its_count)
{
    start_on_new_file("long.db");
    struct session *session = join();
    ask(session, "NEW robots seed=2");
    struct game_id id = session->player.seat->id;
    for (int shot = 1; shot <= 3000; shot++) {
        ask(session, "FIRE A1");
        if (shot % 50 == 0)
            assert_true(referee_commit(&referee));
        if (shot % 1500 == 0) {
            restart();
            session = resume(id.text);
        }
    }
    assert_contains(ask(session, "HISTORY"), " shots=3000 count=1000 complete=no\n");
}

/* Runs those commands, of which the first starts a game, and leaves it until it is unloaded. */
static struct game_id leave_game(const char *const *commands)
{
    struct session *session = join();
    for (; *commands; commands++)
        assert_starts(ask(session, *commands), "OK");
    struct game_id id = session->player.seat->id;
    session_end(session);
    assert_true(referee_commit(&referee));
    pass_time(SECOND);
    return id;
}

#define LEAVE_GAME(...) leave_game((const char *const[]){__VA_ARGS__, NULL})

static bool can_resume(struct game_id id)
{
    struct session *session = join();
    bool found = strncmp(ask(session, format("RESUME %s", id.text)), "OK", 2) == 0;
    session_end(session);
    return found;
}

TEST(a_game_that_nobody_holds_leaves_memory_and_still_counts)
{
    start_on_new_file("rest.db");
    struct game_id id = LEAVE_GAME("NEW battleship opponent=hunter", "PLACE random", "FIRE A1");
    for (int round = 0; round < 2; round++) {
        assert_int_equal(referee.table.census.seats + referee.table.weight, 0);
        assert_contains(ask(join(), "STATS"), "ROW game=battleship state=playing count=1\n");
        assert_contains(ask(join(), format("HISTORY %s", id.text)), " shots=1 count=1 ");
        struct session *session = resume(id.text);
        assert_contains(ask(session, "INFO"), " games=1 ");
        session_end(session);
        pass_time(SECOND);
        pass_time(SECOND);
        assert_contains(ask(join(), "INFO"), " games=1 ");
        restart();
    }
}

TEST(a_game_that_is_replaced_cannot_be_resumed_from_its_old_row)
{
    start_on_new_file("replaced.db");
    struct game_id id = LEAVE_GAME("NEW robots", "FIRE A1");
    ask(resume(id.text), "NEW robots");
    assert_false(can_resume(id));
    assert_contains(ask(join(), format("HISTORY %s", id.text)), " state=lost ");
    assert_true(referee_commit(&referee));
    assert_false(can_resume(id));
    assert_contains(ask(join(), "INFO"), " games=1 ");
}

TEST(a_game_at_rest_expires_but_not_while_it_is_held_nor_soon_after_a_start)
{
    start_on_new_file("expiry.db");
    struct game_id held = LEAVE_GAME("NEW robots", "FIRE A1");
    struct game_id unfinished = LEAVE_GAME("NEW robots", "FIRE A1");
    struct game_id finished = LEAVE_GAME("NEW robots", "RESIGN");
    pass_time(3000 * SECOND);
    restart();
    pass_time(3599 * SECOND);
    assert_contains(ask(join(), "INFO"), " games=3 ");
    struct session *holder = resume(held.text);
    pass_time(2 * SECOND);
    assert_contains(ask(join(), "INFO"), " games=1 ");
    assert_false(can_resume(unfinished) || can_resume(finished));
    assert_starts(ask(join(), format("HISTORY %s", unfinished.text)), "ERR unknown-id");
    assert_starts(ask(join(), format("HISTORY %s", finished.text)), "OK history");
    ask(holder, "FIRE B2");
    assert_true(referee_commit(&referee));
    restart();
    assert_contains(ask(resume(held.text), "STATUS"), " shots=2 ");
}

TEST(a_full_file_drops_games_with_no_shot_first_and_an_accounts_last)
{
    char players[256];
    snprintf(players, sizeof players, "%s", scratch_path("players"));
    write_file(players, "ann anns-own-key\n");
    snprintf(path, sizeof path, "%s", scratch_path("full.db"));
    open_referee(
        (struct referee_settings){.data_path = path, .players_path = players, .unloaded_limit = 5});
    struct game_id ids[5];
    ids[4] = LEAVE_GAME("LOGIN ann anns-own-key", "NEW robots");
    ids[2] = LEAVE_GAME("NEW robots", "FIRE A1");
    ids[3] = LEAVE_GAME("NEW robots", "FIRE A1");
    ids[1] = LEAVE_GAME("NEW robots", "FIRE A1", "RESIGN");
    ids[0] = LEAVE_GAME("NEW robots");
    for (size_t gone = 0; gone < COUNT_OF(ids); gone++) {
        LEAVE_GAME("LOGIN ann anns-own-key", "NEW robots", "FIRE A1");
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            assert_starts(ask(join(), format("EXPORT %s", ids[i].text)),
                          i <= gone ? "ERR unknown-id" : "ERR wrong-game");
    }
    close_referee();
}

TEST(an_admins_change_to_a_file_that_has_moved_is_made_and_held)
{
    char players[256];
    snprintf(players, sizeof players, "%s", scratch_path("admins"));
    write_file(players, "boss the-bosses-key admin\n");
    snprintf(path, sizeof path, "%s", scratch_path("admin.db"));
    open_referee((struct referee_settings){.data_path = path, .players_path = players});
    struct session *boss = join();
    ask(boss, "LOGIN boss the-bosses-key");
    assert_true(referee_commit(&referee));
    REQUIRE(rename(path, scratch_path("admin-moved.db")) == 0);
    assert_starts(ask(boss, "ADMIN pause cup"), "OK paused");
    assert_true(boss->unsaved && !referee_commit(&referee));
    assert_starts(ask(boss, "ADMIN pause other"), "ERR storage");
    REQUIRE(rename(scratch_path("admin-moved.db"), path) == 0);
    referee.now += SECOND;
    assert_true(referee_commit(&referee));
    restart();
    assert_string_equal(value_in(ask(join(), "LEAGUES"), "count"), "1");
    assert_contains(ask(join(), "LEAGUES"), "league=cup state=paused ");
}

TEST(a_match_of_owners_waits_for_a_start_with_their_players_file)
{
    char players[256];
    snprintf(players, sizeof players, "%s", scratch_path("pair"));
    write_file(players, "ann anns-own-key\nbob bobs-own-key\n");
    snprintf(path, sizeof path, "%s", scratch_path("event.db"));
    struct referee_settings event = {.data_path = path, .players_path = players};
    open_referee(event);
    struct session *sides[] = {join(), join()};
    ask(sides[0], "LOGIN ann anns-own-key");
    ask(sides[1], "LOGIN bob bobs-own-key");
    for (int side = 0; side < SIDE_COUNT; side++)
        ask(sides[side], "NEW battleship league=cup");
    pass_time(0);
    struct session *owner = join();
    struct session *guest = join();
    ask(owner, "LOGIN ann anns-own-key");

    ask(owner, "NEW battleship room=den");
    ask(guest, "NEW battleship room=den");
    struct game_id id = guest->player.seat->id;
    assert_true(referee_commit(&referee));
    restart();
    assert_starts(ask(join(), format("RESUME %s", id.text)), "ERR denied");
    pass_time(5000 * SECOND);
    assert_true(referee_commit(&referee));
    open_referee(event);
    assert_contains(ask(join(), "MATCHES cup"), " state=playing ");
    assert_contains(ask(resume(id.text), "STATUS"), " state=placing ");
    close_referee();
}

TEST(games_without_a_file_are_bounded_by_what_they_can_grow_to)
{
    open_referee((struct referee_settings){.max_weight = 100000});
    int count = 0;
    for (;; count++) {
        struct session *session = join();
        if (strncmp(ask(session, "NEW battleship opponent=hunter size=26"), "ERR busy", 8) == 0)
            break;
        session_end(session);
    }
    assert_in_range(count, 100000 / 6500, 100000 / 3000);
    pass_time(3600 * SECOND);
    assert_int_equal(referee.table.weight, 0);
    close_referee();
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
        cmocka_unit_test(a_new_game_never_gets_the_moves_of_one_that_is_gone),
        cmocka_unit_test(replaced_games_survive_a_crash_and_count_once),
        cmocka_unit_test(a_failed_commit_holds_no_reply_about_another_game),
        cmocka_unit_test(a_long_game_of_robots_keeps_its_latest_moves_and_its_count),
        cmocka_unit_test(a_game_that_nobody_holds_leaves_memory_and_still_counts),
        cmocka_unit_test(a_game_that_is_replaced_cannot_be_resumed_from_its_old_row),
        cmocka_unit_test(a_game_at_rest_expires_but_not_while_it_is_held_nor_soon_after_a_start),
        cmocka_unit_test(a_full_file_drops_games_with_no_shot_first_and_an_accounts_last),
        cmocka_unit_test(an_admins_change_to_a_file_that_has_moved_is_made_and_held),
        cmocka_unit_test(a_match_of_owners_waits_for_a_start_with_their_players_file),
        cmocka_unit_test(games_without_a_file_are_bounded_by_what_they_can_grow_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
