/* Games outlive connections, expire, and make way. */
#include "tests/support/sessions.h"

static struct game_id leave_a_game(bool finished)
{
    struct session *session = join();
    assert_starts(ask(session, "NEW robots"), "OK new");
    struct game_id id = session->player.seat->id;
    if (finished)
        ask(session, "RESIGN");
    session_end(session);
    return id;
}

static const char *resume(struct session *session, struct game_id id)
{
    return ask(session, format("RESUME %s", id.text));
}

TEST(a_game_expires_only_while_nobody_holds_it)
{
    open_referee((struct referee_settings){.game_ttl = 10 * SECOND});
    struct game_id id = leave_a_game(false);
    pass_time(10 * SECOND - 1);
    struct session *session = join();
    assert_starts(resume(session, id), "OK resumed");
    assert_true(referee_deadline(&referee) == NEVER);
    pass_time(100 * SECOND);
    session_end(session);
    assert_true(referee_deadline(&referee) == referee.now + 10 * SECOND);
    pass_time(10 * SECOND);
    assert_starts(resume(join(), id), "ERR unknown-id");
    assert_contains(ask(join(), "INFO"), " games=0 ");
}

TEST(finished_games_make_way_and_others_never_do)
{
    open_referee((struct referee_settings){.max_games = 3});
    struct game_id unfinished = leave_a_game(false);
    struct game_id older = leave_a_game(true);
    struct game_id newer = leave_a_game(true);
    struct session *first = join();
    assert_starts(ask(first, "NEW robots"), "OK new");
    assert_starts(resume(join(), older), "ERR unknown-id");
    assert_starts(resume(join(), newer), "OK resumed");
    assert_starts(ask(join(), "NEW robots"), "ERR busy");
    assert_starts(ask(first, "NEW battleship"), "OK new");
    assert_starts(resume(join(), unfinished), "OK resumed");
}

TEST(every_game_is_found_as_the_table_grows_and_shrinks)
{
    enum { GAMES = 20000 };
    static struct game_id ids[GAMES];
    open_referee((struct referee_settings){.game_ttl = GAMES});
    for (int i = 0; i < GAMES; i++) {
        ids[i] = leave_a_game(i % 3 == 0);
        assert_int_equal(strspn(ids[i].text, "abcdefghijklmnopqrstuvwxyz0123456789"), 20);
        referee.now++;
    }
    pass_time(GAMES / 2 - 1);
    assert_int_equal(referee.table.census.seats, GAMES / 2);
    struct session *session = join();
    for (int i = 0; i < GAMES; i++)
        assert_starts(resume(session, ids[i]), i < GAMES / 2 ? "ERR unknown-id" : "OK resumed");
}

TEST(one_tick_expires_only_a_few_games)
{
    open_referee((struct referee_settings){.game_ttl = SECOND});
    for (int i = 0; i < 2000; i++)
        leave_a_game(false);
    referee.now += SECOND;
    referee_tick(&referee);
    assert_in_range(referee.table.census.seats, 1000, 1999);
    assert_true(referee_deadline(&referee) <= referee.now);
}

static struct session *join_from(unsigned char host)
{
    struct session *session = join();
    session->player.quota = quotas_connect(&referee.quotas, &(struct client_address){{host}});
    return session;
}

TEST(an_address_is_charged_for_its_running_games_and_its_waits)
{
    open_referee((struct referee_settings){.per_address[RESOURCE_GAMES] = 1, .game_ttl = SECOND});
    struct session *one = join_from(1);
    struct session *two = join_from(1);
    for (int i = 0; i < 3; i++)
        assert_starts(ask(one, "NEW robots seed=22"), "OK new");
    assert_starts(ask(two, "NEW robots"), "ERR busy");
    assert_starts(ask(two, "NEW battleship room=r"), "ERR busy");
    for (const char *cell = "B1B4D1C2"; *cell != '\0'; cell += 2)
        ask(one, format("FIRE %.2s", cell));
    assert_string_equal(ask(two, "NEW battleship room=r"), "");
    assert_starts(ask(one, "NEW battleship room=r"), "ERR busy");
    struct session *stranger = join_from(2);
    assert_starts(ask(stranger, "NEW battleship room=r"), "OK new");
    assert_starts(ask(one, "NEW robots"), "ERR busy");
    ask(stranger, "RESIGN");
    assert_starts(ask(one, "NEW robots"), "OK new");
    session_end(one);
    assert_contains(ask(two, "NEW robots"), "ERR busy");
    pass_time(SECOND);
    assert_starts(ask(two, "NEW robots"), "OK new");
    close_referee();
    assert_null(referee.quotas.tree);
}

/* Starts games from that address, and leaves them, until it is refused. Returns how many. */
static int leave_all_games(unsigned char host, bool finished, int most)
{
    struct session *session = join_from(host);
    int count = 0;
    for (; count < most && text_starts_with(text_of(ask(session, "NEW robots")), "OK"); count++) {
        if (finished)
            ask(session, "RESIGN");
        table_let_go(&referee.table, &session->player);
    }
    session_end(session);
    return count;
}

TEST(the_last_tenth_of_the_games_is_for_addresses_with_few)
{
    open_referee((struct referee_settings){.max_games = 250});
    assert_int_equal(leave_all_games(1, true, 300), 300);
    assert_int_equal(leave_all_games(1, false, 300), 225);
    assert_int_equal(leave_all_games(2, false, 300), 20);
    assert_int_equal(leave_all_games(3, false, 300), 5);
    open_referee((struct referee_settings){.max_games = 20});
    assert_int_equal(leave_all_games(1, false, 300), 20);
}

TEST(so_is_the_last_tenth_of_their_memory)
{
    open_referee((struct referee_settings){0});
    leave_all_games(1, false, 1);
    size_t weight = referee.table.weight;
    open_referee((struct referee_settings){.max_weight = 250 * weight - 10});
    assert_int_equal(leave_all_games(1, true, 300), 300);
    assert_int_equal(leave_all_games(1, false, 300), 225);
    assert_int_equal(leave_all_games(2, false, 300), 20);
    assert_int_equal(leave_all_games(3, false, 300), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_expires_only_while_nobody_holds_it),
        cmocka_unit_test(finished_games_make_way_and_others_never_do),
        cmocka_unit_test(every_game_is_found_as_the_table_grows_and_shrinks),
        cmocka_unit_test(one_tick_expires_only_a_few_games),
        cmocka_unit_test(an_address_is_charged_for_its_running_games_and_its_waits),
        cmocka_unit_test(the_last_tenth_of_the_games_is_for_addresses_with_few),
        cmocka_unit_test(so_is_the_last_tenth_of_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
