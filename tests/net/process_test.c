/* What shells and operators do to a process: signals, pauses, and a log that nobody reads. */
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(only_the_signals_that_ask_it_to_stop_do_so)
{
    static const int signals[] = {SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM, SIGTTIN, SIGTTOU};
    start_daemon(NULL);
    struct link link = connect_script();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        kill(gridfired.pid, signals[i]);
        assert_starts(request(&link, "INFO"), "OK info");
    }
    link_close(&link);
    stop_daemon();
}

static void pause_server(int milliseconds)
{
    kill(gridfired.pid, SIGSTOP);
    REQUIRE(waitpid(gridfired.pid, NULL, WUNTRACED) == gridfired.pid);
    poll(NULL, 0, milliseconds); /* the pause is the fault itself */
    kill(gridfired.pid, SIGCONT);
}

TEST(a_pause_costs_no_match_no_wait_no_game_and_no_connection)
{
    start_daemon("--move-time", "2", "--idle-timeout", "2", "--game-ttl", "2");
    struct link ann = first_comer("NEW battleship room=r\nPLACE random\nFIRE A1\nFIRE A2");
    struct link bob = connect_script();
    request(&bob, "NEW battleship room=r");
    request(&bob, "PLACE random");
    assert_contains(request(&bob, "FIRE A1"), " shots=1");
    struct link lonely = first_comer("NEW battleship room=empty wait=2");
    struct link leaver = connect_script();
    char resume[64];
    snprintf(resume, sizeof resume, "RESUME %s", value_in(request(&leaver, "NEW robots"), "id"));
    request(&leaver, "QUIT");
    pause_server(2500);
    await_log("stood still");
    assert_contains(request(&bob, "FIRE A2"), "state=playing shots=2");
    assert_starts(request(&bob, resume), "OK resumed");
    assert_starts(request(&bob, "NEW battleship room=empty wait=0"), "OK new");
    assert_true(answer_number(text_of(request(&bob, "INFO")), "uptime") >= 2);
    struct link *everyone[] = {&ann, &bob, &lonely, &leaver};
    for (size_t i = 0; i < COUNT_OF(everyone); i++)
        link_close(everyone[i]);
    stop_daemon();
}

TEST(a_log_that_nobody_reads_loses_lines_and_says_so)
{
    start_daemon("--verbose");
    struct link link = connect_script();
    for (int i = 0; i < 10000; i++)
        assert_starts(request(&link, "INFO"), "OK info");
    await_log(" lines of this log, which could not be written");
    request(&link, "RESIGN");
    await_log("RESIGN: ERR no-game");
    link_close(&link);
    stop_daemon();
}

TEST(a_log_whose_reader_has_gone_is_no_matter)
{
    start_daemon("--verbose");
    close(gridfired.log);
    gridfired.log = -1;
    struct link link = connect_script();
    assert_starts(request(&link, "INFO"), "OK info");
    link_close(&link);
    assert_int_equal(local_server_stop(&gridfired, SIGTERM), 0);
}

TEST(a_refused_config_file_is_logged_once_and_then_counted)
{
    start_daemon("--opponents", "tests/opponents");
    struct link link = connect_script();
    for (int i = 0; i < 100; i++)
        assert_starts(request(&link, "NEW battleship opponent=broken"), "ERR bad-config");
    await_log("refused the config file of broken:2:3: the frigate has a gap");
    link_close(&link);
    assert_contains(stop_daemon(), "(98 more since the last such line)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_signals_that_ask_it_to_stop_do_so),
        cmocka_unit_test(a_pause_costs_no_match_no_wait_no_game_and_no_connection),
        cmocka_unit_test(a_log_that_nobody_reads_loses_lines_and_says_so),
        cmocka_unit_test(a_log_whose_reader_has_gone_is_no_matter),
        cmocka_unit_test(a_refused_config_file_is_logged_once_and_then_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
