/* How the real server treats the bytes of a connection, and its end. */
#include "tests/support/daemon.h"

#include <signal.h>
#include <sys/socket.h>

static const char *after_greeting(const char *bytes)
{
    assert_starts(bytes, "# ");
    return strchr(bytes, '\n') + 1;
}

TEST(a_last_line_with_no_ending_is_run_at_an_orderly_close)
{
    start_daemon(NULL);
    struct link link = connect_raw();
    send_literal(&link, "\xEF\xBB\xBFMODE script\r\n\r\n  # nothing\nHELP fire");
    shutdown(link.socket, SHUT_WR);
    assert_string_equal(after_greeting(read_to_end(&link)),
                        "OK mode mode=script\nROW command=FIRE\nOK help\n");
    stop_daemon();
}

TEST(a_last_line_with_no_ending_is_not_run_after_a_reset)
{
    start_daemon(NULL);
    struct link link = connect_script();
    struct link other = connect_script();
    send_literal(&link, "NEW robots\nFIRE A1");
    char resume[64];
    snprintf(resume, sizeof resume, "RESUME %s", value_in(next_answer(&link), "id"));
    reset(&link);
    await_info(&other, "connections", 1);
    assert_contains(request(&other, resume), " shots=0 ");
    link_close(&other);
    stop_daemon();
}

TEST(every_reply_before_quit_arrives_whatever_follows_it)
{
    start_daemon(NULL);
    struct link link = connect_script();
    for (int i = 0; i < 5000; i++)
        send_literal(&link, "HELP fire\n");
    send_literal(&link, "QUIT\n");
    for (int i = 0; i < 5000; i++)
        send_literal(&link, "INFO\n");
    const char *replies = read_to_end(&link);
    size_t length = 5000 * strlen("ROW command=FIRE\nOK help\n");
    assert_int_equal(strlen(replies), length + strlen("OK bye\n"));
    assert_string_equal(replies + length, "OK bye\n");
    stop_daemon();
}

TEST(telnets_ctrl_c_gets_its_timing_mark_and_a_close)
{
    start_daemon(NULL);
    struct link link = connect_raw();
    send_literal(&link, "MODE human\r\nFIR\xFF\xF4\xFF\xFD\x06INFO\r\n");
    assert_string_equal(after_greeting(read_to_end(&link)), "OK mode mode=human\r\n\xFF\xFC\x06");
    stop_daemon();
}

TEST(telnets_urgent_data_stays_in_the_stream)
{
    start_daemon(NULL);
    struct link link = connect_script();
    REQUIRE(send(link.socket, "\xFF\xF2", 2, MSG_OOB) == 2);
    assert_starts(request(&link, "INFO"), "OK info");
    link_close(&link);
    stop_daemon();
}

TEST(a_browser_cannot_play)
{
    start_daemon(NULL);
    struct link link = connect_raw();
    REQUIRE(send_bytes(&link, format("POST /%02000d HTTP/1.1\r\n", 0), 2017));
    send_literal(&link, "Host: localhost\r\n\r\nNEW robots\r\n");
    const char *replies = read_to_end(&link);
    assert_contains(replies, "\nERR http ");
    assert_lacks(replies, "OK");
    stop_daemon();
}

TEST(a_config_that_is_replaced_holds_for_the_very_next_game)
{
    write_file(scratch_path("live"), SAMPLE_FLEET);
    start_daemon("--config", scratch_path("live"));
    struct link link = connect_script();
    for (int column = 1; column <= 10; column++) {
        write_file(scratch_path("next"), format(SAMPLE_FLEET "B%d", column));
        REQUIRE(rename(scratch_path("next"), scratch_path("live")) == 0);
        send_literal(&link, "NEW battleship\nPLACE random\nFIRE A1\n");
        next_answer(&link);
        next_answer(&link);
        assert_string_equal(value_in(next_answer(&link), "enemy_cell"), format("B%d", column));
    }
    link_close(&link);
    stop_daemon();
}

TEST(both_signals_tell_the_clients)
{
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        start_daemon(NULL);
        struct link quiet = connect_script();
        struct link link = connect_script();
        kill(gridfired.pid, signals[i]);
        assert_starts(read_to_end(&link), "ERR shutdown ");
        assert_starts(next_answer(&quiet), "ERR shutdown ");
        stop_daemon(); /* though `quiet` has not closed */
        link_close(&quiet);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_last_line_with_no_ending_is_run_at_an_orderly_close),
        cmocka_unit_test(a_last_line_with_no_ending_is_not_run_after_a_reset),
        cmocka_unit_test(every_reply_before_quit_arrives_whatever_follows_it),
        cmocka_unit_test(telnets_ctrl_c_gets_its_timing_mark_and_a_close),
        cmocka_unit_test(telnets_urgent_data_stays_in_the_stream),
        cmocka_unit_test(a_browser_cannot_play),
        cmocka_unit_test(a_config_that_is_replaced_holds_for_the_very_next_game),
        cmocka_unit_test(both_signals_tell_the_clients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
