/* The promise of --data, against the real server: what was answered is never lost. */
#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>

/* The last players are pairs in rooms. Each has a few shots in flight, and stays on one colour of
 * the board so that its game cannot end. */
enum { KILLS = 100, PLAYERS = 8, FIRST_IN_A_ROOM = 4, IN_FLIGHT = 3, SHOTS_IN_A_GAME = 50 };

static struct player {
    struct link link;
    char id[32];
    int answered;
    int sent;
    int held; /* by the server at the last RESUME: the shots played, and one that is pending */
    struct {
        char mark;        /* on `target` */
        int enemy_square; /* what it fired back at */
    } told[SHOTS_IN_A_GAME];
} players[PLAYERS];

static long answers_checked;

static int square_of_shot(int shot)
{
    return 2 * shot + shot / 5 % 2;
}

static char mark_in(const char *grid, int square)
{
    return grid[square + square / CLASSIC_SIDE];
}

static void start_game(struct player *player)
{
    long number = player - players;
    link_send(&player->link, "NEW battleship %s\nPLACE random",
              number >= FIRST_IN_A_ROOM ? format("room=r%ld", number / 2) : "opponent=random");
    player->answered = player->sent = player->held = 0;
}

static void await_start(struct player *player)
{
    snprintf(player->id, sizeof player->id, "%s", value_in(next_answer(&player->link), "id"));
    assert_starts(next_answer(&player->link), "OK placed");
}

static void note_reply(struct player *player, struct text reply)
{
    if (player >= &players[FIRST_IN_A_ROOM] && text_is(answer_word(reply), "already-fired")) {
        /* The shot was pending at the kill, and the rival has since completed its round. */
        player->told[player->answered++].mark = '\0';
        return;
    }
    struct location cell;
    struct text enemy_cell = answer_value(reply, "enemy_cell");
    REQUIRE(answer_kind(reply) == ANSWER_OK && cell_take(&enemy_cell, &cell));
    assert_int_equal(answer_number(reply, "shots"), player->answered + 1);
    player->told[player->answered].mark = text_is(answer_word(reply), "miss") ? 'o' : 'x';
    player->told[player->answered++].enemy_square = cell.row * CLASSIC_SIDE + cell.column;
}

/* Takes whatever replies have come, and sends more. */
static int keep_busy(struct player *player, int milliseconds)
{
    int before = player->answered;
    for (struct text line; link_read_answer(&player->link, &line, milliseconds) == LINK_LINE;)
        note_reply(player, line);
    while (player->sent < player->answered + IN_FLIGHT && player->sent < SHOTS_IN_A_GAME)
        link_send(&player->link, "FIRE %s", classic_cell(square_of_shot(player->sent++)));
    return player->answered - before;
}

/* A pending shot outlives the kill, so the rival can complete its round before it is sent again. */
static void check_shot_count(struct player *player, int stored, struct text pending)
{
    bool is_pending = pending.length > 0 && !text_is(pending, "-");
    if (is_pending)
        assert_true(text_is(pending, classic_cell(square_of_shot(stored))));
    int held = stored + is_pending;
    assert_in_range(stored, player->answered, held);
    assert_in_range(held, player->held, MAX(player->held, player->sent));
    player->held = held;
}

static void check_nothing_is_lost(struct player *player)
{
    player->link = connect_script();
    const char *status = request(&player->link, format("RESUME %s", player->id));
    assert_starts(status, "OK resumed");
    int stored = (int)answer_number(text_of(status), "shots");
    check_shot_count(player, stored, answer_value(text_of(status), "pending"));
    const char *own = value_in(status, "own");
    const char *target = value_in(status, "target");
    for (int shot = 0; shot < player->answered; shot++) {
        if (player->told[shot].mark == '\0')
            continue; /* stored, but its reply died with an earlier server */
        assert_int_equal(mark_in(target, square_of_shot(shot)), player->told[shot].mark);
        assert_non_null(strchr("oabfsm", mark_in(own, player->told[shot].enemy_square)));
        answers_checked++;
    }
    for (int shot = player->answered; shot < stored; shot++)
        player->told[shot].mark = '\0';
    player->answered = player->sent = stored;
}

static void start_new_games(void)
{
    for (int i = 0; i < PLAYERS; i++)
        start_game(&players[i]);
    for (int i = 0; i < PLAYERS; i++)
        await_start(&players[i]);
}

static int shots_left(void)
{
    int left = 0;
    for (int i = 0; i < PLAYERS; i++)
        left += SHOTS_IN_A_GAME - players[i].answered;
    return left;
}

TEST(a_hundred_kills_under_load_lose_no_answered_move)
{
    struct rng rng = rng_start(1, STREAM_HINTS);
    start_daemon("--data", scratch_path("kills.db"));
    for (int i = 0; i < PLAYERS; i++)
        players[i].link = connect_script();
    start_new_games();
    for (int kill = 0; kill < KILLS; kill++) {
        int longest = kill % 2 ? 100 : 3; /* a short life leaves some players without a turn */
        for (int wanted = 1 + rng_below(&rng, longest); wanted > 0;)
            wanted -= keep_busy(&players[rng_below(&rng, PLAYERS)], 0);
        kill_daemon();
        for (int i = 0; i < PLAYERS; i++) {
            for (struct text line;
                 link_read_answer(&players[i].link, &line, PATIENCE_MILLISECONDS) == LINK_LINE;)
                note_reply(&players[i], line);
            link_close(&players[i].link);
        }
        start_daemon("--data", scratch_path("kills.db"));
        for (int i = 0; i < PLAYERS; i++)
            check_nothing_is_lost(&players[i]);
        assert_contains(request(&players[0].link, "INFO"), " games=8 ");
        if (shots_left() < 100)
            start_new_games();
    }
    for (int i = 0; i < PLAYERS; i++)
        link_close(&players[i].link);
    assert_true(answers_checked > 10000);
    stop_daemon();
}

static void limit_file_size(rlim_t bytes)
{
    REQUIRE(prlimit(gridfired.pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL) ==
            0);
}

/* Leaves `mover` with a shot that cannot be stored. */
static void break_the_disk(struct link *mover, struct link *other, char resume[64])
{
    *mover = connect_script();
    *other = connect_script();
    snprintf(resume, 64, "RESUME %s", value_in(request(mover, "NEW robots seed=2"), "id"));
    request(other, "NEW robots");
    limit_file_size(1);
    link_send(mover, "FIRE A4");
    for (struct line_reader log = {0};;) {
        REQUIRE(line_reader_fill(&log, gridfired.log));
        if (memmem(log.buffer.bytes, log.buffer.length, "cannot write", 12)) {
            line_reader_free(&log);
            break;
        }
    }
    assert_starts(request(other, "FIRE A1"), "ERR storage");
    assert_contains(request(other, "STATUS"), " shots=0 ");
    assert_int_equal(link_read(mover, &(struct text){0}, 0), LINK_TIMEOUT);
}

static void expect_after_restart(const char *file, const char *resume, const char *shots)
{
    start_daemon("--data", scratch_path(file));
    struct link link = connect_script();
    assert_contains(request(&link, resume), shots);
    link_close(&link);
    stop_daemon();
}

TEST(a_failed_write_holds_its_reply_until_it_succeeds)
{
    struct link mover;
    struct link other;
    char resume[64];
    start_daemon("--data", scratch_path("full.db"), "--sync");
    break_the_disk(&mover, &other, resume);
    limit_file_size(RLIM_INFINITY);
    assert_starts(next_answer(&mover), "OK jumped cell=A4");
    assert_starts(request(&other, "FIRE A1"), "OK");
    link_close(&mover);
    link_close(&other);
    expect_after_restart("full.db", resume, " shots=1 ");
}

TEST(clients_that_leave_while_writes_fail_give_their_places_back)
{
    struct link mover;
    struct link other;
    char resume[64];
    start_daemon("--data", scratch_path("left.db"), "--stall-timeout", "1");
    break_the_disk(&mover, &other, resume);
    for (int i = 0; i < 4; i++) {
        struct link retry = connect_script();
        link_send(&retry, "%s", resume);
        (i % 2 == 0 ? link_close : reset)(&retry);
    }
    await_info(&other, "connections", 2);
    limit_file_size(RLIM_INFINITY);
    assert_starts(next_answer(&mover), "OK jumped cell=A4");
    link_close(&mover);
    link_close(&other);
    stop_daemon();
}

TEST(a_disk_that_only_the_log_has_filled_recovers)
{
    start_daemon("--data", scratch_path("small.db"));
    limit_file_size((rlim_t)256 * 1024);
    struct link link = connect_script();
    request(&link, "NEW robots seed=2");
    for (int shot = 1; shot <= 150; shot++)
        assert_contains(request(&link, "FIRE A1"), format(" shots=%d ", shot));
    link_close(&link);
    assert_contains(stop_daemon(), "works again");
}

TEST(a_shutdown_does_not_release_a_reply_that_was_never_stored)
{
    struct link mover;
    struct link other;
    char resume[64];
    start_daemon("--data", scratch_path("stopped.db"));
    break_the_disk(&mover, &other, resume);
    link_close(&other);
    stop_daemon();
    const char *goodbye = next_answer(&mover);
    assert_starts(goodbye, "ERR shutdown");
    assert_contains(goodbye, resume);
    assert_string_equal(read_to_end(&mover), "");
    expect_after_restart("stopped.db", resume, " shots=0 ");
}

TEST(a_client_is_kept_for_as_long_as_its_reply_waits_for_the_file)
{
    struct link mover;
    struct link other;
    char resume[64];
    start_daemon("--data", scratch_path("kept.db"), "--stall-timeout", "1");
    break_the_disk(&mover, &other, resume);
    for (int i = 0; i < 2000; i++)
        send_literal(&mover, "INFO\n");
    struct link half_closed = connect_script();
    link_send(&half_closed, "%s", resume);
    shutdown(half_closed.socket, SHUT_WR);
    await_info(&other, "uptime", 3);
    limit_file_size(RLIM_INFINITY);
    assert_starts(next_answer(&mover), "OK jumped cell=A4");
    for (int i = 0; i < 2000; i++)
        assert_starts(next_answer(&mover), "OK info");
    assert_starts(read_to_end(&half_closed), "OK resumed");
    link_close(&mover);
    link_close(&other);
    stop_daemon();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_kills_under_load_lose_no_answered_move),
        cmocka_unit_test(a_failed_write_holds_its_reply_until_it_succeeds),
        cmocka_unit_test(clients_that_leave_while_writes_fail_give_their_places_back),
        cmocka_unit_test(a_disk_that_only_the_log_has_filled_recovers),
        cmocka_unit_test(a_shutdown_does_not_release_a_reply_that_was_never_stored),
        cmocka_unit_test(a_client_is_kept_for_as_long_as_its_reply_waits_for_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
