/* Careless clients and a machine that runs short. In each test a bystander's game goes on. Under
 * `make sanitize`, a leak also shows in the server's exit code. */
#include "protocol/base/base.h"
#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define SAMPLE_CONFIG "--config", "tests/opponents/sample.conf"

static struct link bystander;
static unsigned bystander_shots;
static int descriptors_at_start;

static int open_descriptors(void)
{
    DIR *folder = opendir(format("/proc/%d/fd", (int)gridfired.pid));
    REQUIRE(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static uint64_t status_figure(const char *label)
{
    FILE *status = fopen(format("/proc/%d/status", (int)gridfired.pid), "r");
    REQUIRE(status);
    char line[256];
    while (fgets(line, sizeof line, status) && !text_starts_with(text_of(line), label))
        continue;
    fclose(status);
    return strtoull(line + strlen(label), NULL, 10);
}

static void seat_bystander(void)
{
    bystander = connect_script();
    bystander_shots = 0;
    assert_starts(request(&bystander, "NEW battleship"), "OK new"); /* its file stays open */
    assert_starts(request(&bystander, "NEW robots seed=2"), "OK new");
    descriptors_at_start = open_descriptors();
}

static void bystander_moves(void)
{
    const char *reply = request(&bystander, "FIRE A1");
    assert_string_equal(
        reply, format("OK miss cell=A1 state=playing shots=%u active=5", ++bystander_shots));
}

/* Waits for the server to let go of everyone else, stops it, and returns its log. */
static const char *finish(void)
{
    await_info(&bystander, "connections", 1);
    micros deadline = clock_now() + PATIENCE_MILLISECONDS * MILLISECOND;
    do {
        bystander_moves();
        REQUIRE(clock_now() < deadline);
    } while (open_descriptors() > descriptors_at_start);
    link_close(&bystander);
    return stop_daemon();
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Sends as many whole and part commands as the socket takes. False once it is broken. */
static bool stuff(struct link *link, size_t *offset)
{
    static char commands[7 * 4096];
    for (size_t i = 0; i < sizeof commands; i++)
        commands[i] = "STATUS\n"[i % 7];
    ssize_t sent = send(link->socket, commands + *offset % 7, sizeof commands - 7, MSG_NOSIGNAL);
    *offset += sent > 0 ? (size_t)sent : 0;
    return sent >= 0 || errno == EAGAIN;
}

TEST(a_client_that_never_reads_is_paused_and_then_dropped)
{
    start_daemon("--stall-timeout", "1");
    seat_bystander();
    struct link hog = connect_script();
    char resume[64];
    snprintf(resume, sizeof resume, "RESUME %s", value_in(request(&hog, "NEW battleship"), "id"));
    for (size_t offset = 0; stuff(&hog, &offset);) {
        bystander_moves();
        poll(&(struct pollfd){hog.socket, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS);
    }
    link_close(&hog);
    /* At over 400 bytes a reply, the server's own buffer and both sockets' hold no more. */
    assert_true(answer_number(text_of(request(&bystander, "INFO")), "commands") < 30000);
    struct link again = connect_script();
    assert_starts(request(&again, resume), "OK resumed");
    link_close(&again);
    assert_contains(finish(), "does not read its replies");
}

TEST(a_client_that_pipelines_without_pause_yields)
{
    start_daemon(NULL);
    seat_bystander();
    struct link hog = connect_script();
    uint64_t before = answer_number(text_of(request(&bystander, "INFO")), "commands");
    /* Stopped, the server finds the whole backlog and the bystander's command waiting at once. */
    kill(gridfired.pid, SIGSTOP);
    for (int i = 0; i < 5000; i++)
        buffer_add(&hog.out, "MODE script\n");
    link_flush(&hog);
    link_send(&bystander, "INFO");
    kill(gridfired.pid, SIGCONT);
    assert_true(answer_number(text_of(next_answer(&bystander)), "commands") < before + 1000);
    for (int i = 0; i < 5000; i++)
        assert_string_equal(next_answer(&hog), "OK mode mode=script");
    link_close(&hog);
    finish();
}

static void expect_full(int times)
{
    for (int i = 0; i < times; i++) {
        struct link extra = connect_raw();
        assert_starts(read_to_end(&extra), "ERR full ");
    }
}

static void expect_room_again(void)
{
    struct link later = connect_script();
    assert_starts(request(&later, "NEW battleship"), "OK new");
    link_close(&later);
}

TEST(too_many_connections_are_told_so_and_logged_once)
{
    start_daemon("--max-connections", "2", SAMPLE_CONFIG);
    seat_bystander();
    struct link second = connect_script();
    expect_full(50);
    struct link lingering[100];
    for (size_t i = 0; i < COUNT_OF(lingering); i++) {
        lingering[i] = connect_raw();
        assert_starts(request(&lingering[i], "INFO"), "ERR full ");
    }
    assert_true(open_descriptors() < descriptors_at_start + 50);
    assert_starts(request(&second, "NEW battleship"), "OK new");
    link_close(&second);
    await_info(&bystander, "connections", 1);
    expect_room_again();
    for (size_t i = 0; i < COUNT_OF(lingering); i++)
        link_close(&lingering[i]);
    assert_in_range(count_of(finish(), "turned a client away"), 1, 3);
}

static void limit_descriptors(int count)
{
    struct rlimit limit;
    REQUIRE(prlimit(gridfired.pid, RLIMIT_NOFILE, NULL, &limit) == 0);
    limit.rlim_cur = (rlim_t)count;
    REQUIRE(prlimit(gridfired.pid, RLIMIT_NOFILE, &limit, NULL) == 0);
}

TEST(with_no_descriptors_left_games_still_start_from_files)
{
    start_daemon(SAMPLE_CONFIG, "--opponents", "tests/opponents");
    seat_bystander();
    request(&bystander, "NEW battleship opponent=nobody"); /* which closes the last file read */
    struct link player = connect_script();
    limit_descriptors(open_descriptors());
    for (int round = 0; round < 10; round++) {
        expect_full(3);
        assert_starts(request(&player, "NEW battleship"), "OK new");
        assert_starts(request(&player, "NEW battleship opponent=sniper"), "OK new");
        assert_starts(request(&player, "NEW battleship opponent=nobody"), "ERR unknown-opponent");
    }
    link_close(&player);
    await_info(&bystander, "connections", 1);
    expect_room_again();
    limit_descriptors(100);
    assert_in_range(count_of(finish(), "no descriptors are left"), 1, 3);
}

TEST(with_not_even_a_spare_descriptor_the_loop_sleeps_and_recovers)
{
    start_daemon(NULL);
    seat_bystander();
    limit_descriptors(4); /* poll() takes no more than the limit, and the loop watches this many */
    struct link waiting = connect_raw();
    bystander_moves();
    /* A loop that spins never gives up the processor of its own accord. */
    uint64_t sleeps = status_figure("voluntary_ctxt_switches:");
    micros deadline = clock_now() + PATIENCE_MILLISECONDS * MILLISECOND;
    while (status_figure("voluntary_ctxt_switches:") < sleeps + 3)
        REQUIRE(clock_now() < deadline);
    limit_descriptors(100);
    assert_starts(request(&waiting, "INFO"), "OK info");
    link_close(&waiting);
    assert_in_range(count_of(finish(), "cannot accept"), 1, 3);
}

TEST(resets_in_mid_line_and_in_mid_reply)
{
    start_daemon(NULL);
    seat_bystander();
    for (int i = 0; i < 40; i++) {
        struct link rude = connect_raw();
        send_literal(&rude, "NEW battleship\nPLACE ran");
        size_t offset = 0;
        if (i % 2 == 0)
            stuff(&rude, &offset);
        if (i % 4 < 2)
            next_answer(&rude);
        reset(&rude);
        bystander_moves();
    }
    finish();
}

TEST(a_byte_at_a_time)
{
    start_daemon(NULL);
    seat_bystander();
    struct link slow = connect_script();
    for (const char *c = "NEW robots seed=2\r\nFIRE (A, 4)\r"; *c != '\0'; c++) {
        REQUIRE(send_bytes(&slow, c, 1));
        bystander_moves();
    }
    assert_starts(next_answer(&slow), "OK new");
    assert_starts(next_answer(&slow), "OK jumped cell=A4");
    link_close(&slow);
    finish();
}

TEST(binary_noise)
{
    start_daemon("--verbose");
    seat_bystander();
    struct rng rng = rng_start(1, STREAM_ROBOTS);
    for (int i = 0; i < 40; i++) {
        char noise[8192];
        int lowest = i % 2 == 0 ? 0 : 5; /* half the time with no Ctrl-C or Ctrl-D to end it */
        for (size_t at = 0; at < sizeof noise; at++)
            noise[at] = (char)(lowest + rng_below(&rng, 256 - lowest));
        struct link noisy = connect_raw();
        REQUIRE(send_bytes(&noisy, noise, sizeof noise));
        shutdown(noisy.socket, SHUT_WR);
        assert_lacks(read_to_end(&noisy), "\nOK ");
        bystander_moves();
    }
    assert_lacks(finish(), "\x1b");
}

TEST(a_hundred_megabytes_with_no_line_end)
{
    start_daemon(NULL);
    seat_bystander();
    struct link endless = connect_script();
    static char megabyte[1000000];
    memset(megabyte, 'x', sizeof megabyte);
    for (int i = 0; i < 100; i++) {
        REQUIRE(send_bytes(&endless, megabyte, sizeof megabyte));
        bystander_moves();
    }
    assert_starts(request(&endless, "\nINFO"), "ERR too-long");
    assert_starts(next_answer(&endless), "OK info");
#ifndef __SANITIZE_ADDRESS__ /* which keeps freed memory back */
    assert_true(status_figure("VmHWM:") < 20000);
#endif
    link_close(&endless);
    finish();
}

TEST(a_thousand_connects_and_disconnects)
{
    start_daemon("--game-ttl", "0");
    seat_bystander();
    for (int i = 0; i < 1000; i++) {
        struct link brief = connect_raw();
        if (i % 3 > 0)
            assert_starts(request(&brief, i % 3 == 1 ? "NEW battleship" : "QUIT"), "OK");
        (i % 2 == 0 ? link_close : reset)(&brief);
    }
    await_info(&bystander, "games", 1);
    finish();
}

static void fail_allocation(int nth)
{
    REQUIRE(sigqueue(gridfired.pid, SIGRTMIN, (union sigval){.sival_int = nth}) == 0);
}

/* True if all went well. Otherwise it was refused or closed, and never told anything wrong. */
static bool survives_a_visit(struct link *visitor)
{
    static const char *const steps[][2] = {{"NEW battleship", "OK new"},
                                           {"HELP", "OK help"},
                                           {"PLACE random", "OK placed"},
                                           {"FIRE C3", "OK hit"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct text line;
        link_send(visitor, "%s", steps[i][0]);
        enum link_status status = link_read_answer(visitor, &line, PATIENCE_MILLISECONDS);
        assert_int_not_equal(status, LINK_TIMEOUT);
        if (status == LINK_CLOSED || text_starts_with(line, "ERR busy"))
            return false;
        assert_true(text_starts_with(line, steps[i][1]));
    }
    return true;
}

/* Visitors stay, so that the table of games has to grow as well. */
TEST(each_allocation_fails_in_turn)
{
    start_program("tests/net/failing_gridfired", (const char *const[]){SAMPLE_CONFIG, NULL});
    seat_bystander();
    struct link staying[70];
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(staying); i++) {
        for (int nth = 1; nth <= 16; nth++) {
            fail_allocation(nth);
            struct link visitor = connect_raw();
            failures += !survives_a_visit(&visitor);
            fail_allocation(0);
            link_close(&visitor);
            await_info(&bystander, "connections", i + 1);
        }
        bystander_moves();
        staying[i] = connect_script();
    }
    /* The connection, its greeting, its input or the game's moves, and the game. */
    assert_in_range(failures, 7 * COUNT_OF(staying) / 2, 15 * COUNT_OF(staying));
    for (size_t i = 0; i < COUNT_OF(staying); i++)
        link_close(&staying[i]);
    const char *log = finish();
    assert_contains(log, "dropped a client: no memory is left");
    assert_contains(log, "turned a client away: no memory is left");
}

/* Only epoll can refuse a socket, so this ignores the back end that LIBEV_FLAGS asks for. */
static void start_failing_with_epoll(void)
{
    char flags[32];
    const char *asked = getenv("LIBEV_FLAGS");
    snprintf(flags, sizeof flags, "%s", asked ? asked : "0");
    unsetenv("LIBEV_FLAGS");
    start_program("tests/net/failing_gridfired", (const char *const[]){SAMPLE_CONFIG, NULL});
    setenv("LIBEV_FLAGS", flags, 1);
}

TEST(a_socket_that_cannot_be_watched_is_told_and_closed)
{
    start_failing_with_epoll();
    seat_bystander();
    fail_allocation(-1);
    struct link unlucky = connect_raw();
    assert_contains(read_to_end(&unlucky), "\nERR full ");
    expect_room_again();
    assert_contains(finish(), "will not watch");
}

TEST(an_address_is_held_to_the_limits_that_are_given)
{
    start_daemon("--max-connections-per-address", "2", "--max-games-per-address", "2");
    seat_bystander();
    struct link greedy[3];
    for (size_t i = 0; i < COUNT_OF(greedy); i++) {
        greedy[i] = connect_from("127.0.0.2");
        assert_starts(request(&greedy[i], "NEW robots"),
                      i < 2 ? "OK new" : "ERR full your address");
    }
    expect_room_again();
    request(&greedy[0], "QUIT");
    struct link again = connect_from("127.0.0.2");
    assert_starts(request(&again, "NEW robots"), "ERR busy your address");
    request(&greedy[1], "RESIGN");
    assert_starts(request(&again, "NEW robots"), "OK new");
    link_close(&again);
    for (size_t i = 0; i < COUNT_OF(greedy); i++)
        link_close(&greedy[i]);
    assert_contains(finish(), "--max-connections-per-address is reached (from 127.0.0.2)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_never_reads_is_paused_and_then_dropped),
        cmocka_unit_test(a_client_that_pipelines_without_pause_yields),
        cmocka_unit_test(too_many_connections_are_told_so_and_logged_once),
        cmocka_unit_test(with_no_descriptors_left_games_still_start_from_files),
        cmocka_unit_test(with_not_even_a_spare_descriptor_the_loop_sleeps_and_recovers),
        cmocka_unit_test(resets_in_mid_line_and_in_mid_reply),
        cmocka_unit_test(a_byte_at_a_time),
        cmocka_unit_test(binary_noise),
        cmocka_unit_test(a_hundred_megabytes_with_no_line_end),
        cmocka_unit_test(a_thousand_connects_and_disconnects),
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(a_socket_that_cannot_be_watched_is_told_and_closed),
        cmocka_unit_test(an_address_is_held_to_the_limits_that_are_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
