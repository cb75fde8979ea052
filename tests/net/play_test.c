/* The client behind gridfire play, on a real server, with connections cut at exact moments. */
#include "clients/play/player.h"
#include "tests/support/daemon.h"

#include <poll.h>
#include <sys/socket.h>

static struct client client;

static void settle(void)
{
    while (!client.attached || client.asked_count > 0) {
        const struct gridfire_reply *reply =
            gridfire_next_within(client.server, PATIENCE_MILLISECONDS);
        REQUIRE(reply);
        client_take(&client, reply);
    }
}

/* The reply lasts until the next call. */
static const struct gridfire_reply *reply_of(const char *lines)
{
    static struct gridfire_reader *reader;
    gridfire_reader_free(reader);
    reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
    gridfire_reader_feed(reader, lines, strlen(lines));
    gridfire_reader_feed(reader, "\n", 1);
    return gridfire_reader_next(reader);
}

static void begin(enum play_kind kind)
{
    start_daemon(NULL);
    client = (struct client){.address = gridfired.address, .choices.seeded = true};
    client_open(&client);
    action_new_game(&client, kind);
    settle();
}

static void end(void)
{
    client_close(&client);
    stop_daemon();
}

static void lose_the_reply(void)
{
    struct pollfd entry = {gridfire_descriptor(client.server), POLLIN, 0};
    assert_int_equal(poll(&entry, 1, PATIENCE_MILLISECONDS), 1);
    client_hang_up(&client);
    settle();
}

static int times_told(const char *words)
{
    int count = 0;
    for (int i = 0; i < client.log.count; i++)
        count += strstr(client.log.shown[i].text, words) != NULL;
    return count;
}

/* Among robots the server would count a repeated shot, so a second firing would show. */
TEST(a_shot_whose_reply_was_lost_is_not_fired_again)
{
    begin(PLAY_ROBOTS);
    action_fire(&client, (struct location){1, 2});
    lose_the_reply();
    assert_int_equal(client.game.view.shots, 1);
    assert_int_equal(times_told("Shot 1 at B3"), 1);
    end();
}

TEST(a_shot_that_never_arrived_is_fired)
{
    begin(PLAY_ROBOTS);
    shutdown(gridfire_descriptor(client.server), SHUT_WR);
    action_fire(&client, (struct location){1, 2});
    settle();
    assert_int_equal(client.game.view.shots, 1);
    assert_int_equal(times_told("Connected again"), 1);
    end();
}

TEST(a_random_fleet_whose_reply_was_lost_is_not_drawn_again)
{
    begin(PLAY_BATTLESHIP);
    action_place_random(&client);
    settle();
    struct grid first = client.game.view.own.marks;
    end();
    begin(PLAY_BATTLESHIP);
    action_place_random(&client);
    lose_the_reply();
    assert_memory_equal(&first, &client.game.view.own.marks, sizeof first);
    end();
}

TEST(a_no_show_ends_the_wait_with_the_servers_sentence)
{
    client = (struct client){.choices.room = {"den"}};
    action_join_room(&client);
    assert_true(client_awaits_player(&client));
    client_take_reply(&client, ASK_NEW, reply_of("ERR no-show Nobody came."));
    assert_false(client_is_busy(&client));
    assert_int_equal(times_told("Nobody came."), 1);
}

TEST(a_servers_text_cannot_reach_the_terminal_raw)
{
    client = (struct client){0};
    client_take_reply(&client, ASK_NEW, reply_of("ERR busy \033[2J\x9b%s"));
    assert_string_equal(client.log.shown[0].text, "?[2J?%s");
    assert_false(client_set_id(&client, text_of("abc\033[2J")));
    struct game_view view =
        view_read(text_of("OK status opponent=\033c own=\033A last_cell=Z99"), 0);
    assert_null(strchr(view.enemy.text, '\033'));
    assert_memory_equal(view.own.marks.marks, ".A.", 3);
    assert_false(view.target.shot_count > 0);
}

TEST(only_a_new_best_enters_the_table)
{
    struct ranking before =
        ranking_read(reply_of("ROW rank=1 name=ann shots=30 date=2026-01-01\nOK scores"));
    struct ranking after =
        ranking_read(reply_of("ROW rank=1 name=ann shots=30 date=2026-01-01\n"
                              "ROW rank=2 name=bob shots=30 date=2026-01-02\nOK scores"));
    assert_int_equal(ranking_entered(&before, &after, &(struct name){"bob"}, 30), 2);
    assert_int_equal(ranking_entered(&before, &after, &(struct name){"ann"}, 30), 0);
    assert_int_equal(ranking_entered(&before, &after, &(struct name){"ann"}, 35), 0);
}

TEST(no_move_is_taken_on_a_board_that_is_out_of_date)
{
    client = (struct client){.game.id = "abc"};
    action_fire(&client, (struct location){0, 0});
    client_take_reply(&client, ASK_FIRE, reply_of("OK miss cell=A1"));
    assert_true(client_is_busy(&client));
    client_take_reply(&client, ASK_RESUME, reply_of("OK resumed game=robots shots=1"));
    assert_false(client_is_busy(&client));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_whose_reply_was_lost_is_not_fired_again),
        cmocka_unit_test(a_shot_that_never_arrived_is_fired),
        cmocka_unit_test(a_random_fleet_whose_reply_was_lost_is_not_drawn_again),
        cmocka_unit_test(a_no_show_ends_the_wait_with_the_servers_sentence),
        cmocka_unit_test(a_servers_text_cannot_reach_the_terminal_raw),
        cmocka_unit_test(only_a_new_best_enters_the_table),
        cmocka_unit_test(no_move_is_taken_on_a_board_that_is_out_of_date),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
