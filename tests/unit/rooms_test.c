/* Who meets whom in a room, and what becomes of their match, as the protocol shows it. */
#include "tests/support/sessions.h"

static struct session *wait_with(const char *options)
{
    struct session *session = join();
    assert_string_equal(ask(session, format("NEW battleship %s", options)), "");
    return session;
}

static struct session *meet(struct session *waiting, const char *options)
{
    struct session *session = join();
    assert_starts(ask(session, format("NEW battleship %s", options)), "OK new");
    assert_starts(heard(waiting), "OK new");
    return session;
}

static const char *status_value(struct session *session, const char *key)
{
    return value_in(ask(session, "STATUS"), key);
}

TEST(the_first_comer_meets_only_the_player_it_named)
{
    open_referee((struct referee_settings){0});
    struct session *ann = wait_with("room=den name=ann against=bob");
    wait_with("room=den name=cy against=ann");
    meet(ann, "room=den name=bob");
    assert_string_equal(status_value(ann, "enemy_name"), "bob");
}

TEST(the_second_comer_meets_only_the_player_it_named)
{
    open_referee((struct referee_settings){0});
    wait_with("room=den name=cy");
    struct session *ann = wait_with("room=den name=ann against=bob");
    meet(ann, "room=den name=bob against=ann");
    assert_string_equal(status_value(ann, "enemy_name"), "bob");
}

/* So many rooms that, whatever the hash function, some share a bucket. */
TEST(players_in_different_rooms_never_meet)
{
    enum { ROOMS = 2000 };
    static struct session *waiting[ROOMS];
    open_referee((struct referee_settings){0});
    for (int i = 0; i < ROOMS; i++)
        waiting[i] = wait_with(format("room=r%d name=p%d", i, i));
    for (int i = ROOMS - 1; i >= 0; i--) {
        struct session *second = meet(waiting[i], format("room=r%d", i));
        assert_string_equal(status_value(second, "enemy_name"), format("p%d", i));
        session_end(second);
    }
}

TEST(time_left_is_rounded_up_to_whole_seconds)
{
    open_referee((struct referee_settings){.move_time = 2 * SECOND});
    struct session *ann = meet(wait_with("room=den"), "room=den");
    pass_time(SECOND / 4);
    assert_string_equal(status_value(ann, "time_left"), "10");
    pass_time(9 * SECOND + SECOND / 2);
    assert_string_equal(status_value(ann, "time_left"), "1");
    pass_time(SECOND / 4);
    assert_string_equal(status_value(ann, "reason"), "timeout");
}

TEST(results_of_a_room_leave_out_all_other_rooms)
{
    static const char *const rooms[] = {"room=de", "room=den", "room=dens"};
    open_referee((struct referee_settings){0});
    for (size_t i = 0; i < COUNT_OF(rooms); i++)
        ask(meet(wait_with(rooms[i]), rooms[i]), "RESIGN");
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        const char *reply = ask(join(), format("RESULTS %s", rooms[i]));
        assert_starts(reply, format("ROW %s first=- second=- winner=first ", rooms[i]));
        assert_string_equal(value_in(reply, "count"), "1");
    }
}

TEST(the_game_that_was_left_first_makes_way_first)
{
    char ids[2][64];
    open_referee((struct referee_settings){.max_games = COUNT_OF(ids)});
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        struct session *session = join();
        snprintf(ids[i], sizeof ids[i], "%s", value_in(ask(session, "NEW robots"), "id"));
        ask(session, "RESIGN");
        session_end(session);
        pass_time(SECOND);
    }
    assert_starts(ask(join(), "NEW robots"), "OK new");
    assert_starts(ask(join(), format("RESUME %s", ids[0])), "ERR unknown-id");
    assert_starts(ask(join(), format("RESUME %s", ids[1])), "OK resumed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_comer_meets_only_the_player_it_named),
        cmocka_unit_test(the_second_comer_meets_only_the_player_it_named),
        cmocka_unit_test(players_in_different_rooms_never_meet),
        cmocka_unit_test(time_left_is_rounded_up_to_whole_seconds),
        cmocka_unit_test(results_of_a_room_leave_out_all_other_rooms),
        cmocka_unit_test(the_game_that_was_left_first_makes_way_first),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failed;
}
