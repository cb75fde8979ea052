/* libgridfire, fed with bytes, against the real server, and against one that says nothing. */
#include "clients/lib/gridfire.h"
#include "tests/support/daemon.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const struct gridfire_reply *expect(const struct gridfire_reply *reply,
                                           enum gridfire_status status, const char *word)
{
    REQUIRE(reply);
    if (reply->status != status || strcmp(reply->word, word) != 0)
        FAIL("wanted %d '%s', got %d: %s %s", status, word, reply->status, reply->line,
             reply->sentence);
    return reply;
}

static const struct gridfire_reply *feed(struct gridfire_reader *reader, const char *bytes)
{
    gridfire_reader_feed(reader, bytes, strlen(bytes));
    return gridfire_reader_next(reader);
}

TEST(a_reply_is_the_same_wherever_its_bytes_are_cut)
{
    static const char text[] = "# hi\r\nROW a=1 rating=-20\nROW a=2x\nOK list aa=no a=yes\r\n";
    struct gridfire_reader *reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
    for (size_t cut = 0; cut < strlen(text); cut++) {
        gridfire_reader_feed(reader, text, cut);
        assert_null(gridfire_reader_next(reader));
        const struct gridfire_reply *reply = expect(feed(reader, text + cut), GRIDFIRE_OK, "list");
        assert_string_equal(reply->line, "OK list aa=no a=yes");
        assert_string_equal(reply->text, strstr(text, "ROW"));
        assert_int_equal(reply->row_count, 2);
        assert_string_equal(reply->rows[1], "ROW a=2x");
        assert_string_equal(gridfire_get(reply, "a"), "yes");
        assert_string_equal(gridfire_get(reply, "rating"), "");
        assert_string_equal(gridfire_row_get(reply, 2, "a"), "");
        REQUIRE(gridfire_row_number(reply, 0, "rating") == -20);
        REQUIRE(gridfire_row_number(reply, 1, "a") == 0);
    }
    const struct gridfire_reply *reply = feed(reader, "ERR syntax try seed=1\n");
    assert_string_equal(expect(reply, GRIDFIRE_ERR, "syntax")->sentence, "try seed=1");
    assert_string_equal(gridfire_get(reply, "seed"), "");
    reply = feed(reader, "OK pong a=\033[2J\xC2\x9B\xC2\xA3\n");
    assert_string_equal(gridfire_get(reply, "a"), "?[2J??\xC2\xA3");
    assert_contains(reply->text, "\033");
    assert_contains(feed(reader, "\033[2J\nOK pong\n")->sentence, "it said '?[2J'");
    expect(gridfire_reader_next(reader), GRIDFIRE_CLOSED, "");
    gridfire_reader_free(reader);
}

TEST(a_line_or_a_reply_without_end_is_refused)
{
    static char piece[64 * 1024];
    for (int has_lines = 0; has_lines <= 1; has_lines++) {
        snprintf(piece, sizeof piece, "ROW %*s", (int)sizeof piece - 5, has_lines ? "\n" : "");
        struct gridfire_reader *reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
        const struct gridfire_reply *reply;
        for (size_t fed = 0; !(reply = feed(reader, piece)); fed += strlen(piece))
            REQUIRE(fed < (has_lines ? GRIDFIRE_REPLY_LIMIT : GRIDFIRE_LINE_LIMIT));
        assert_contains(expect(reply, GRIDFIRE_CLOSED, "")->sentence, "too long");
        gridfire_reader_free(reader);
    }
}

static struct gridfire *to_daemon(struct gridfire_options options)
{
    options.host = gridfired.address.host;
    options.port = gridfired.address.port;
    options.timeout_ms = PATIENCE_MILLISECONDS;
    return gridfire_new(&options);
}

TEST(a_command_gets_one_reply_or_is_not_sent)
{
    static const char *const wrong[] = {"PING\nQUIT", "PING\rQUIT", "PING\n", "",        " \t",
                                        " # note",    "\xC2\xA0",   "\003",   "\xFF\xF6"};
    start_daemon(NULL);
    struct gridfire *server = to_daemon((struct gridfire_options){0});
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect(gridfire_command(server, "%s", wrong[i]), GRIDFIRE_INVALID, "");
    expect(gridfire_wait(server), GRIDFIRE_INVALID, "");
    expect(gridfire_command(server, "%2000s", "x"), GRIDFIRE_ERR, "too-long");
    expect(gridfire_command(server, "PING # note"), GRIDFIRE_OK, "pong");
    gridfire_free(server);
    server = to_daemon((struct gridfire_options){.name = "ann\nQUIT", .key = "key"});
    expect(gridfire_command(server, "PING"), GRIDFIRE_INVALID, "");
    gridfire_free(server);
    server = to_daemon((struct gridfire_options){.mode = GRIDFIRE_HUMAN});
    assert_starts(gridfire_command(server, "PING")->text, "# Welcome");
    gridfire_free(server);
    stop_daemon();
}

TEST(a_pipeline_longer_than_the_sockets_hold_runs_from_a_loop_of_the_callers)
{
    enum { COUNT = 20000 };
    start_daemon(NULL);
    struct gridfire *server = to_daemon((struct gridfire_options){0});
    for (int i = 0; i < COUNT; i++)
        REQUIRE(gridfire_send(server, "%-500s", i % 3 == 0 ? "PING" : "INFO"));
    for (int answered = 0; answered < COUNT;) {
        short events = gridfire_wants_write(server) ? POLLIN | POLLOUT : POLLIN;
        poll(&(struct pollfd){gridfire_descriptor(server), events, 0}, 1,
             gridfire_step_due_ms(server));
        gridfire_step(server);
        for (const struct gridfire_reply *reply; (reply = gridfire_next(server));) {
            if (reply->status != GRIDFIRE_CONNECTED)
                expect(reply, GRIDFIRE_OK, answered++ % 3 == 0 ? "pong" : "info");
        }
    }
    assert_int_equal(gridfire_unanswered(server), 0);
    gridfire_free(server);
    stop_daemon();
}

TEST(a_new_link_has_the_login_the_config_and_the_game)
{
    write_file(scratch_path("players"), "ann 0123456789abcdefghjkmnpqrs admin\n");
    start_daemon("--players", scratch_path("players"), "--require-login");
    struct gridfire *server = to_daemon((struct gridfire_options){
        .name = "ann", .key = "0123456789abcdefghjkmnpqrs", .reconnect = true});
    for (struct text rest = text_of("nonsense\nclear\n" SAMPLE_FLEET "B3"); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        expect(gridfire_command(server, "CONFIG %.*s", (int)line.length, line.start), GRIDFIRE_OK,
               "config");
    }
    expect(gridfire_command(server, "NEW robots seed=1"), GRIDFIRE_OK, "new");
    expect(gridfire_command(server, "FIRE A1"), GRIDFIRE_OK, "miss");
    expect(gridfire_command(server, "ADMIN pause cup"), GRIDFIRE_OK, "paused");
    expect(gridfire_command(server, "ADMIN resume cup"), GRIDFIRE_OK, "resumed");
    shutdown(gridfire_descriptor(server), SHUT_RDWR);
    expect(gridfire_command(server, "FIRE A2"), GRIDFIRE_LOST, "");
    const struct gridfire_reply *reply = gridfire_connect(server);
    REQUIRE(gridfire_number(expect(reply, GRIDFIRE_CONNECTED, "resumed"), "shots") == 1);
    expect(gridfire_command(server, "NEW battleship config=sent"), GRIDFIRE_OK, "new");
    gridfire_drop(server, "enough");
    assert_string_equal(expect(gridfire_wait(server), GRIDFIRE_LOST, "")->sentence, "enough");
    REQUIRE(gridfire_set_game(server, "nosuchgame"));
    expect(gridfire_connect(server), GRIDFIRE_CONNECTED, "unknown-id");
    assert_string_equal(gridfire_game(server), "");
    expect(gridfire_command(server, "QUIT"), GRIDFIRE_OK, "bye");
    expect(gridfire_command(server, "PING"), GRIDFIRE_CLOSED, "");
    gridfire_free(server);
    server = to_daemon((struct gridfire_options){.name = "ann", .key = "no", .reconnect = true});
    expect(gridfire_command(server, "NEW robots"), GRIDFIRE_DENIED, "denied");
    expect(gridfire_command(server, "NEW robots"), GRIDFIRE_DENIED, "denied");
    gridfire_free(server);
    stop_daemon();
}

TEST(a_new_link_has_the_mode_that_the_caller_chose)
{
    start_daemon(NULL);
    struct gridfire *server =
        to_daemon((struct gridfire_options){.mode = GRIDFIRE_HUMAN, .reconnect = true});
    expect(gridfire_command(server, "MODE script"), GRIDFIRE_OK, "mode");
    gridfire_drop(server, "enough");
    assert_starts(gridfire_insist(server, "NEW robots")->text, "OK new ");
    gridfire_free(server);
    server = to_daemon((struct gridfire_options){.reconnect = true});
    expect(gridfire_command(server, "MODE human"), GRIDFIRE_OK, "mode");
    gridfire_drop(server, "enough");
    expect(gridfire_insist(server, "new robots"), GRIDFIRE_OK, "new");
    expect(gridfire_command(server, "board"), GRIDFIRE_OK, "status");
    gridfire_free(server);
    stop_daemon();
}

TEST(insisting_repeats_a_shot_only_if_it_has_a_number)
{
    start_daemon(NULL);
    struct gridfire *server = to_daemon((struct gridfire_options){.reconnect = true});
    expect(gridfire_insist(server, "NEW robots seed=1"), GRIDFIRE_OK, "new");
    shutdown(gridfire_descriptor(server), SHUT_RDWR);
    expect(gridfire_insist(server, "fire A1 # shot=1"), GRIDFIRE_LOST, "");
    expect(gridfire_connect(server), GRIDFIRE_CONNECTED, "resumed");
    shutdown(gridfire_descriptor(server), SHUT_RDWR);
    REQUIRE(gridfire_number(gridfire_insist(server, "FIRE A1 shot=1"), "shots") == 1);
    expect(gridfire_insist(server, "FIRE Z1 shot=2"), GRIDFIRE_ERR, "off-board");
    REQUIRE(gridfire_send(server, "PING"));
    expect(gridfire_insist(server, "STATUS"), GRIDFIRE_INVALID, "");
    expect(gridfire_wait(server), GRIDFIRE_OK, "pong");
    expect(gridfire_insist(server, "MODE human"), GRIDFIRE_OK, "mode");
    const char *const short_forms[] = {"b3", "2,3", "shoot b3"};
    for (size_t i = 0; i < COUNT_OF(short_forms); i++) {
        shutdown(gridfire_descriptor(server), SHUT_RDWR);
        expect(gridfire_insist(server, "%s", short_forms[i]), GRIDFIRE_LOST, "");
        expect(gridfire_connect(server), GRIDFIRE_CONNECTED, "resumed");
    }
    gridfire_free(server);
    stop_daemon();
}

TEST(silence_is_probed_and_a_late_reply_costs_the_link)
{
    struct sockaddr_un address;
    REQUIRE(unix_address_set(&address, scratch_path("silent")));
    struct gridfire *server =
        gridfire_new(&(struct gridfire_options){.unix_path = address.sun_path,
                                                .reconnect = true,
                                                .probe = true,
                                                .mode = GRIDFIRE_HUMAN,
                                                .timeout_ms = GRIDFIRE_FOREVER});
    assert_contains(expect(gridfire_connect(server), GRIDFIRE_LOST, "")->sentence,
                    "cannot connect");
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    REQUIRE(listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(listen(listener, 1) == 0);
    expect(gridfire_connect(server), GRIDFIRE_CONNECTED, "");
    int peer = accept(listener, NULL, NULL);
    REQUIRE(peer >= 0 && gridfire_send(server, "PING"));
    char heard[sizeof "PING\n\xFF\xF6"] = "";
    while (recv(peer, heard, sizeof heard - 1, MSG_PEEK | MSG_DONTWAIT) < (ssize_t)sizeof heard - 1)
        assert_null(gridfire_next_within(server, 50));
    assert_string_equal(heard, "PING\n\xFF\xF6");
    gridfire_set_timeout(server, 1);
    assert_contains(expect(gridfire_wait(server), GRIDFIRE_LOST, "")->sentence, "does not answer");
    gridfire_free(server);
    close(peer);
    close(listener);
}

TEST(raw_bytes_for_a_lost_link_are_not_kept_for_the_next)
{
    struct gridfire *server = gridfire_new(&(struct gridfire_options){
        .unix_path = scratch_path("unused"), .mode = GRIDFIRE_RAW, .reconnect = true});
    gridfire_drop(server, "enough");
    REQUIRE(gridfire_write(server, "PING\n", 5));
    expect(gridfire_next(server), GRIDFIRE_LOST, "");
    assert_int_equal(gridfire_unsent(server), 0);
    REQUIRE(gridfire_write(server, "PING\n", 5));
    assert_int_equal(gridfire_unsent(server), 5);
    gridfire_free(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_is_the_same_wherever_its_bytes_are_cut),
        cmocka_unit_test(a_line_or_a_reply_without_end_is_refused),
        cmocka_unit_test(a_command_gets_one_reply_or_is_not_sent),
        cmocka_unit_test(a_pipeline_longer_than_the_sockets_hold_runs_from_a_loop_of_the_callers),
        cmocka_unit_test(a_new_link_has_the_login_the_config_and_the_game),
        cmocka_unit_test(a_new_link_has_the_mode_that_the_caller_chose),
        cmocka_unit_test(insisting_repeats_a_shot_only_if_it_has_a_number),
        cmocka_unit_test(silence_is_probed_and_a_late_reply_costs_the_link),
        cmocka_unit_test(raw_bytes_for_a_lost_link_are_not_kept_for_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
