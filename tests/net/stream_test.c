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
    assert_contains(stop_daemon(), "turned a client away: it sent an HTTP request");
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

/* An idle connection's goodbye tells the test that this much of the server's time has passed. */
static void await_idle_timeouts(int count)
{
    while (count-- > 0) {
        struct link idle = connect_script();
        assert_starts(read_to_end(&idle), "ERR idle");
    }
}

TEST(a_slow_reader_gets_every_reply_before_quit)
{
    start_daemon("--idle-timeout", "1");
    struct link slow = connect_from("127.0.0.1");
    for (int i = 0; i < 60; i++)
        send_literal(&slow, "HELP\n");
    send_literal(&slow, "QUIT\n");
    await_idle_timeouts(3);
    send_literal(&slow, "\n");
    for (int i = 0; i < 60; i++)
        assert_string_equal(next_answer(&slow), "OK help");
    assert_string_equal(read_to_end(&slow), "OK bye\n");
    stop_daemon();
}

TEST(one_who_quits_and_never_reads_is_dropped)
{
    start_daemon("--stall-timeout", "1");
    struct link deaf = connect_from("127.0.0.1");
    for (int i = 0; i < 60; i++)
        send_literal(&deaf, "HELP\n");
    send_literal(&deaf, "QUIT\n");
    await_log("does not read its replies");
    link_close(&deaf);
    stop_daemon();
}

TEST(a_subnegotiation_with_no_end_gets_an_error)
{
    start_daemon(NULL);
    struct link link = connect_script();
    assert_starts(request(&link, "\xFF\xFA\x18INFO"), "ERR syntax the line was dropped");
    assert_starts(request(&link, "INFO"), "OK info");
    link_close(&link);
    stop_daemon();
}

static const char *goodbye_after_new(int signal_number)
{
    struct link link = connect_script();
    const char *id = value_in(request(&link, "NEW robots"), "id");
    kill(gridfired.pid, signal_number);
    const char *goodbye = read_to_end(&link);
    return strstr(goodbye, format("RESUME %s\n", id)) ? "its id" : goodbye;
}

TEST(a_goodbye_gives_the_id_if_resume_will_work)
{
    start_daemon("--idle-timeout", "1");
    assert_string_equal(goodbye_after_new(0), "its id");
    assert_contains(goodbye_after_new(SIGTERM), "keeps no games");
    start_daemon("--data", scratch_path("goodbye.db"));
    assert_string_equal(goodbye_after_new(SIGTERM), "its id");
    stop_daemon();
}

TEST(utf16_is_refused_with_its_cure_and_a_no_break_space_is_not)
{
    start_daemon(NULL);
    struct link windows = connect_raw();
    send_literal(&windows, "\xFF\xFEI\0N\0F\0O\0\r\0\n\0Q\0U\0I\0T\0");
    shutdown(windows.socket, SHUT_WR);
    const char *replies = after_greeting(read_to_end(&windows));
    assert_starts(replies, "ERR syntax the input is not UTF-8");
    assert_contains(strchr(replies, '\n'), "save it as UTF-8");
    assert_lacks(replies, "OK");
    struct link pasted = connect_script();
    assert_starts(request(&pasted, "NEW\xC2\xA0robots\xC2\xA0"), "OK new");
    link_close(&pasted);
    stop_daemon();
}

TEST(a_config_that_has_lost_a_line_is_not_played)
{
    start_daemon(NULL);
    struct link link = connect_script();
    for (int ship = 0; ship < 5; ship++)
        request(&link, format("CONFIG %c %c1 right", "ABFSM"[ship], 'A' + ship));
    assert_starts(request(&link, format("INFO %1100s", "")), "ERR too-long");
    assert_starts(request(&link, "NEW battleship config=sent"), "OK new");
    assert_starts(request(&link, format("CONFIG %1100s", "A1")), "ERR too-long");
    assert_starts(request(&link, "NEW battleship config=sent"),
                  "ERR bad-config sent: one of its lines");
    link_close(&link);
    stop_daemon();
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
        cmocka_unit_test(a_slow_reader_gets_every_reply_before_quit),
        cmocka_unit_test(one_who_quits_and_never_reads_is_dropped),
        cmocka_unit_test(a_subnegotiation_with_no_end_gets_an_error),
        cmocka_unit_test(a_goodbye_gives_the_id_if_resume_will_work),
        cmocka_unit_test(utf16_is_refused_with_its_cure_and_a_no_break_space_is_not),
        cmocka_unit_test(a_config_that_has_lost_a_line_is_not_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
