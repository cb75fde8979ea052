/* Waiting commands on real sockets. */
#include "tests/support/daemon.h"

#include <signal.h>
#include <sys/socket.h>

static void send_whole_game(struct link *link, int stride, int padding)
{
    for (int ship = 0; ship < CLASSIC_SHIPS; ship++)
        link_send(link, "PLACE %c %c1 right", "ABFSM"[ship], 'A' + ship);
    for (int shot = 0; shot < CLASSIC_CELLS; shot++)
        link_send(link, "FIRE %*s", padding, classic_cell(shot * stride % CLASSIC_CELLS));
    link_send(link, "QUIT");
}

static void expect_whole_game(struct link *link, const char *ending)
{
    assert_starts(next_answer(link), "OK new");
    for (int ship = 0; ship < CLASSIC_SHIPS; ship++)
        assert_starts(next_answer(link), "OK placed");
    for (int shot = 1; shot <= CLASSIC_CELLS; shot++) {
        const char *expected = shot < 42 ? format("playing shots=%d", shot) : ending;
        assert_contains(next_answer(link), shot <= 42 ? expected : "ERR game-over");
    }
    assert_string_equal(next_answer(link), "OK bye");
    link_close(link);
}

/* The first one's commands are more than the server reads ahead. */
TEST(whole_games_can_be_pipelined_in_advance)
{
    start_daemon(NULL);
    struct link ann = first_comer("NEW battleship room=r");
    send_whole_game(&ann, 1, 200);
    struct link bob = connect_script();
    link_send(&bob, "NEW battleship room=r");
    send_whole_game(&bob, 99, 0);
    shutdown(bob.socket, SHUT_WR);
    expect_whole_game(&ann, "state=won shots=42");
    expect_whole_game(&bob, "state=lost shots=42");
    stop_daemon();
}

TEST(a_waiting_connection_is_not_idle_and_the_clock_ends_the_wait)
{
    start_daemon("--idle-timeout", "1", "--move-time", "2");
    struct link ann = first_comer("NEW battleship room=r\nPLACE random\nFIRE A1\nFIRE A2");
    struct link bob = connect_script();
    link_send(&bob, "NEW battleship room=r\nPLACE random\nFIRE A1");
    for (int i = 0; i < 3; i++) {
        assert_starts(next_answer(&ann), "OK");
        assert_starts(next_answer(&bob), "OK");
    }
    assert_starts(read_to_end(&bob), "ERR idle");
    assert_contains(
        next_answer(&ann),
        "OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- state=won shots=1");
    link_close(&ann);
    stop_daemon();
}

TEST(whoever_leaves_a_room_is_not_paired)
{
    start_daemon(NULL);
    struct link watcher = connect_script();
    struct link interrupted = first_comer("NEW battleship room=a");
    send_literal(&interrupted, "STATUS\r\n\xFF\xF4\xFF\xFD\x06");
    assert_contains(read_to_end(&interrupted), "\xFF\xFC\x06");
    struct link dropped = first_comer("NEW battleship room=a");
    reset(&dropped);
    await_info(&watcher, "connections", 1);
    assert_starts(request(&watcher, "NEW battleship room=a wait=0"), "ERR no-show");
    struct link wordy = first_comer("NEW battleship room=a");
    for (int i = 0; i < 700; i++)
        buffer_add(&wordy.out, "STATUS\n");
    link_flush(&wordy);
    shutdown(wordy.socket, SHUT_WR);
    request(&watcher, "INFO"); /* by now the server has read all that it will */
    assert_starts(request(&watcher, "NEW battleship room=a wait=0"), "ERR no-show");
    assert_contains(read_to_end(&wordy), "ERR no-show");
    link_close(&watcher);
    stop_daemon();
}

/* Until then, telnet throws away all that it is sent. */
TEST(a_timing_mark_is_answered_once_and_before_the_reply_that_waits)
{
    start_daemon(NULL);
    struct link ann = first_comer("NEW battleship room=r");
    struct link bob = connect_script();
    send_literal(&ann, "\xFF\xF3\xFF\xFD\x06QUIT\n");
    request(&bob, "INFO");
    assert_starts(request(&bob, "NEW battleship room=r"), "OK new");
    const char *mark = strstr(read_to_end(&ann), "\xFF\xFC\x06");
    REQUIRE(mark);
    assert_contains(mark, "OK new");
    assert_lacks(mark + 1, "\xFF");
    link_close(&bob);
    stop_daemon();
}

TEST(a_shutdown_answers_those_who_wait)
{
    start_daemon(NULL);
    struct link lonely = first_comer("NEW battleship room=empty");
    struct link ann = first_comer("NEW battleship room=r\nPLACE random\nFIRE A1\nINFO");
    struct link bob = connect_script();
    assert_starts(request(&bob, "NEW battleship room=r"), "OK new");
    assert_starts(next_answer(&ann), "OK new");
    assert_starts(next_answer(&ann), "OK placed");
    kill(gridfired.pid, SIGTERM);
    struct link *everyone[] = {&lonely, &ann, &bob};
    for (size_t i = 0; i < COUNT_OF(everyone); i++) {
        assert_starts(next_answer(everyone[i]), "ERR shutdown");
        assert_string_equal(read_to_end(everyone[i]), "");
    }
    stop_daemon();
}

TEST(one_who_leaves_behind_more_commands_than_are_read_gives_its_place_back)
{
    start_daemon(NULL);
    struct link watcher = connect_script();
    for (int rude = 0; rude < 2; rude++) {
        struct link wordy = first_comer("NEW battleship room=a");
        for (int i = 0; i < 2000; i++)
            send_literal(&wordy, "STATUS\n");
        (rude ? reset : link_close)(&wordy);
        await_info(&watcher, "connections", 1);
    }
    struct link ann = first_comer("NEW battleship room=a\nPLACE random\nFIRE A1");
    assert_starts(request(&watcher, "NEW battleship room=a"), "OK new");
    for (int i = 0; i < 2000; i++)
        send_literal(&ann, "STATUS\n");
    link_close(&ann);
    await_info(&watcher, "connections", 1);
    link_close(&watcher);
    stop_daemon();
}

TEST(are_you_there_is_answered_once_while_a_command_waits)
{
    start_daemon(NULL);
    struct link ann = first_comer("NEW battleship room=r");
    send_literal(&ann, "\xFF\xF6QUIT\n");
    for (struct text line = {"", 0}; !text_starts_with(line, "# Yes");)
        REQUIRE(link_read(&ann, &line, PATIENCE_MILLISECONDS) == LINK_LINE);
    struct link bob = connect_script();
    assert_starts(request(&bob, "NEW battleship room=r"), "OK new");
    const char *rest = read_to_end(&ann);
    assert_lacks(rest, "# Yes");
    assert_contains(rest, "OK bye");
    link_close(&bob);
    stop_daemon();
}

static void await_words(struct link *link, const char *words)
{
    while (!memmem(buffer_text(&link->in.buffer).start, link->in.buffer.length, words,
                   strlen(words))) {
        REQUIRE(poll(&(struct pollfd){link->socket, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) == 1);
        REQUIRE(line_reader_fill(&link->in, link->socket));
    }
}

TEST(in_play_mode_lines_act_at_once_while_a_command_waits)
{
    start_daemon(NULL);
    struct link ann = connect_raw();
    send_literal(&ann, "PLAY\r\nNEW battleship room=r\r\nSTATUS\r\n");
    await_words(&ann, "Nobody has come");
    send_literal(&ann, "\r\nQUIT\r\n");
    assert_contains(read_to_end(&ann), "Goodbye");
    struct link bob = connect_script();
    assert_starts(request(&bob, "NEW battleship room=r wait=0"), "ERR no-show");
    link_close(&bob);
    stop_daemon();
}

/* The others have begun to wait first, so they have waited for a second when this returns. */
static void let_a_second_pass(void)
{
    struct link clock = connect_script();
    assert_starts(request(&clock, "NEW battleship room=clock wait=1"), "ERR no-show");
    link_close(&clock);
}

static void await_line(struct link *link, const char *start)
{
    for (struct text line = {"", 0}; !text_starts_with(line, start);)
        REQUIRE(link_read(link, &line, PATIENCE_MILLISECONDS) == LINK_LINE);
}

TEST(a_typed_quit_ends_a_wait_and_one_that_was_sent_with_others_does_not)
{
    start_daemon(NULL);
    struct link person = first_comer("new battleship room=typo");
    struct link cut = connect_raw();
    send_literal(&cut, "NEW battleship room=cut\nQU");
    await_line(&cut, "# Waiting");
    struct link late = first_comer("NEW battleship room=late");
    let_a_second_pass();

    send_literal(&cut, "IT\n");
    send_literal(&late, "STATUS\nQUIT\n");
    await_line(&late, "# That waits");
    send_literal(&person, "ping\r\n");
    await_line(&person, "# That waits");
    send_literal(&person, "new battleship room=other\r\n");
    await_line(&person, "# That waits");
    send_literal(&person, "quit\r\n");
    static const char *const replies[] = {"ERR no-show", "OK pong", "ERR no-show", "OK bye"};
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        assert_starts(next_answer(&person), replies[i]);

    struct link friend = connect_script();
    assert_starts(request(&friend, "NEW battleship room=cut wait=0"), "OK new");
    assert_starts(request(&friend, "NEW battleship room=late wait=0"), "OK new");
    assert_contains(read_to_end(&cut), "OK bye");
    assert_contains(read_to_end(&late), "OK status");
    link_close(&person);
    link_close(&friend);
    stop_daemon();
}

TEST(a_person_hears_of_a_partner_who_fires_and_then_drops)
{
    start_daemon(NULL);
    struct link person = first_comer("new battleship room=r");
    struct link friend = connect_raw();
    send_literal(&friend, "NEW battleship room=r\r\nPLACE random\r\nFIRE A1\r\n");
    await_line(&friend, "# Waiting for the other");
    REQUIRE(shutdown(friend.socket, SHUT_WR) == 0);
    await_line(&person, "# The other player has lost the connection.");
    send_literal(&person, "random\na1\n");
    assert_contains(read_to_end(&friend), " enemy_cell=A1 ");
    link_close(&person);
    stop_daemon();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_games_can_be_pipelined_in_advance),
        cmocka_unit_test(a_waiting_connection_is_not_idle_and_the_clock_ends_the_wait),
        cmocka_unit_test(whoever_leaves_a_room_is_not_paired),
        cmocka_unit_test(a_timing_mark_is_answered_once_and_before_the_reply_that_waits),
        cmocka_unit_test(a_shutdown_answers_those_who_wait),
        cmocka_unit_test(one_who_leaves_behind_more_commands_than_are_read_gives_its_place_back),
        cmocka_unit_test(are_you_there_is_answered_once_while_a_command_waits),
        cmocka_unit_test(in_play_mode_lines_act_at_once_while_a_command_waits),
        cmocka_unit_test(a_typed_quit_ends_a_wait_and_one_that_was_sent_with_others_does_not),
        cmocka_unit_test(a_person_hears_of_a_partner_who_fires_and_then_drops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
