/* What a crowd of connections cannot cost anyone else: a match, a turn, a place or memory. */
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <signal.h>
#include <sys/wait.h>

enum { CROWD = 600 };

static struct link crowd[CROWD];

static void close_crowd(int count)
{
    for (int i = 0; i < count; i++)
        link_close(&crowd[i]);
}

/* What is sent until SIGCONT, the server finds waiting all at once, and no clock runs meanwhile. */
static void freeze(void)
{
    REQUIRE(kill(gridfired.pid, SIGSTOP) == 0);
    REQUIRE(waitpid(gridfired.pid, NULL, WUNTRACED) == gridfired.pid);
}

/* From here on, the server finds that whatever it does has taken a fifth of a second. */
static void thaw_into_slow_motion(void)
{
    REQUIRE(sigqueue(gridfired.pid, SIGRTMIN, (union sigval){.sival_int = -2}) == 0);
    REQUIRE(kill(gridfired.pid, SIGCONT) == 0);
}

static void start_slowable(void)
{
    start_program("tests/net/failing_gridfired",
                  (const char *const[]){"--move-time", "6", "--idle-timeout", "0",
                                        "--stall-timeout", "86400", NULL});
}

/* The one that is returned has fired, and waits. The other has left, and has 30 s to come back. */
static struct link start_match(char resume[static 64])
{
    struct link ann = first_comer("NEW battleship room=r\nMODE script\nPLACE random\nFIRE A1");
    struct link bob = connect_script();
    snprintf(resume, 64, "RESUME %s", value_in(request(&bob, "NEW battleship room=r"), "id"));
    assert_starts(request(&bob, "PLACE random"), "OK placed");
    link_close(&bob);
    for (int i = 0; i < 3; i++)
        assert_starts(next_answer(&ann), "OK");
    return ann;
}

/* The shot waits in the listener's queue, and then in a lane. Each takes longer than the clock. */
TEST(a_shot_that_came_in_time_counts_however_long_it_waits)
{
    enum { BOB = CROWD / 2 };
    start_slowable();
    char resume[64];
    struct link ann = start_match(resume);
    freeze();
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = connect_raw();
        link_send(&crowd[i], "MODE script");
    }
    link_send(&crowd[BOB], "%s\nFIRE A1", resume);
    thaw_into_slow_motion();
    assert_contains(next_answer(&ann), "state=playing shots=1");
    close_crowd(CROWD);
    link_close(&ann);
    kill_daemon();
}

TEST(a_flood_does_not_stop_the_clocks)
{
    enum { PINGS = 10000 };
    start_slowable();
    char resume[64];
    struct link ann = start_match(resume);
    link_send(&ann, "INFO");
    struct link hog = connect_script();
    freeze();
    for (int i = 0; i < PINGS; i++)
        buffer_add(&hog.out, "PING\n");
    link_flush(&hog);
    thaw_into_slow_motion();
    assert_starts(next_answer(&ann), "OK forfeit");
    assert_true(answer_number(text_of(next_answer(&ann)), "commands") < PINGS);
    link_close(&hog);
    link_close(&ann);
    kill_daemon();
}

/* A connection that has had no turn yet sends INFO, in the middle of the crowd's commands. */
static struct link ask_amid_crowd(const char *command)
{
    struct link newcomer = connect_raw();
    struct text greeting;
    REQUIRE(link_read(&newcomer, &greeting, PATIENCE_MILLISECONDS) == LINK_LINE);
    freeze();
    for (int i = 0; i < CROWD; i++) {
        link_send(&crowd[i], "%s", command);
        if (i == CROWD / 2)
            link_send(&newcomer, "INFO");
    }
    thaw_into_slow_motion();
    return newcomer;
}

TEST(a_newcomer_does_not_wait_for_a_crowd)
{
    start_slowable();
    for (int i = 0; i < CROWD; i++)
        crowd[i] = connect_script();
    struct link newcomer = ask_amid_crowd("NEW battleship");
    assert_true(answer_number(text_of(next_answer(&newcomer)), "games") < CROWD / 10);
    for (int i = 0; i < CROWD; i++)
        assert_starts(next_answer(&crowd[i]), "OK new");
    close_crowd(CROWD);
    link_close(&newcomer);
    kill_daemon();
}

/* Each has a new connection and the same command, so nothing tells them apart but their order. */
TEST(the_last_to_join_a_lane_does_not_wait_for_all_before_it)
{
    start_slowable();
    freeze();
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = connect_raw();
        link_send(&crowd[i], "INFO");
    }
    thaw_into_slow_motion();
    uint64_t least = CROWD;
    for (int i = 2 * CROWD / 3; i < CROWD; i++) {
        uint64_t place = answer_number(text_of(next_answer(&crowd[i])), "commands");
        least = place < least ? place : least;
    }
    assert_true(least < CROWD / 4);
    close_crowd(CROWD);
    kill_daemon();
}

TEST(a_newcomer_does_not_wait_for_those_whose_same_command_is_slow)
{
    start_slowable();
    for (int i = 0; i < CROWD; i++)
        crowd[i] = connect_script();
    thaw_into_slow_motion();
    uint64_t before = 0;
    for (int i = 0; i < CROWD; i++)
        before = answer_number(text_of(request(&crowd[i], "INFO")), "commands");
    struct link newcomer = ask_amid_crowd("INFO");
    assert_true(answer_number(text_of(next_answer(&newcomer)), "commands") < before + CROWD / 10);
    close_crowd(CROWD);
    link_close(&newcomer);
    kill_daemon();
}

/* The crowd's shots are refused, as it has no games, and each refusal counts as a command. */
TEST(a_shot_in_a_match_does_not_wait_for_other_shots)
{
    start_slowable();
    char resume[64];
    struct link ann = start_match(resume);
    link_send(&ann, "INFO");
    for (int i = 0; i < CROWD; i++)
        crowd[i] = connect_script();
    assert_starts(request(&crowd[CROWD / 2], resume), "OK resumed");
    uint64_t before = answer_number(text_of(request(&crowd[0], "INFO")), "commands");
    freeze();
    for (int i = 0; i < CROWD; i++)
        link_send(&crowd[i], "FIRE A1");
    thaw_into_slow_motion();
    assert_contains(next_answer(&ann), "state=playing shots=1");
    assert_true(answer_number(text_of(next_answer(&ann)), "commands") < before + CROWD / 10);
    close_crowd(CROWD);
    link_close(&ann);
    kill_daemon();
}

/* Connects from `host` until the server is full for it, and returns how many got in. */
static int take_all(struct link *links, const char *host)
{
    int count = 0;
    for (;; count++) {
        links[count] = connect_from(host);
        const char *answer = request(&links[count], "PING");
        if (strcmp(answer, "OK pong") != 0) {
            assert_starts(answer, "ERR full");
            link_close(&links[count]);
            return count;
        }
    }
}

TEST(the_last_tenth_of_the_connections_is_for_addresses_with_few)
{
    start_daemon("--max-connections", "250");
    assert_int_equal(take_all(crowd, "127.0.0.2"), 225);
    assert_int_equal(take_all(crowd + 225, "127.0.0.3"), 20);
    assert_int_equal(take_all(crowd + 245, "127.0.0.4"), 5);
    close_crowd(250);
    assert_contains(stop_daemon(), "is for addresses with few (from 127.0.0.2)");
}

TEST(one_address_can_use_all_of_a_small_limit)
{
    start_daemon("--max-connections", "20");
    assert_int_equal(take_all(crowd, "127.0.0.2"), 20);
    close_crowd(20);
    stop_daemon();
}

/* Sends a full file of 64 KiB, and reads the replies until the server closes the connection. */
static void hoard(struct link *link)
{
    for (int line = 0; line < 128; line++)
        buffer_printf(&link->out, "CONFIG #%510s\n", "");
    struct text answer;
    for (int line = 0; line < 128; line++) {
        if (link_read_answer(link, &answer, PATIENCE_MILLISECONDS) != LINK_LINE)
            return;
    }
}

/* This limit allows 25.6 MB, and each file takes a buffer of 128 KiB. */
TEST(those_that_hold_the_most_memory_are_dropped)
{
    start_daemon("--max-connections", "310");
    struct link modest = connect_script();
    assert_starts(request(&modest, "CONFIG A A1 right"), "OK config");
    for (int i = 0; i < 250; i++) {
        crowd[i] = connect_script();
        hoard(&crowd[i]);
    }
    assert_in_range(answer_number(text_of(request(&modest, "INFO")), "connections"), 190, 197);
    assert_starts(read_to_end(&crowd[0]), "ERR full the server is short of memory");
    assert_starts(request(&modest, "CONFIG B B1 right"), "OK config lines=2");
    close_crowd(250);
    link_close(&modest);
    assert_contains(stop_daemon(), "dropped a client that held 128 KiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_that_came_in_time_counts_however_long_it_waits),
        cmocka_unit_test(a_flood_does_not_stop_the_clocks),
        cmocka_unit_test(a_newcomer_does_not_wait_for_a_crowd),
        cmocka_unit_test(the_last_to_join_a_lane_does_not_wait_for_all_before_it),
        cmocka_unit_test(a_newcomer_does_not_wait_for_those_whose_same_command_is_slow),
        cmocka_unit_test(a_shot_in_a_match_does_not_wait_for_other_shots),
        cmocka_unit_test(the_last_tenth_of_the_connections_is_for_addresses_with_few),
        cmocka_unit_test(one_address_can_use_all_of_a_small_limit),
        cmocka_unit_test(those_that_hold_the_most_memory_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
