/* RESUME with no id. */
#include "tests/support/leagues.h"

static char path[256];
static char players[256];

static void open_server(void)
{
    open_referee((struct referee_settings){.data_path = path[0] != '\0' ? path : NULL,
                                           .players_path = players});
}

/* `file` may be NULL, for a server that has no data file. */
static void start_server(const char *file)
{
    snprintf(path, sizeof path, "%s", file ? scratch_path(file) : "");
    snprintf(players, sizeof players, "%s", write_players_file());
    open_server();
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    open_server();
}

static struct game_id start_game_as(struct session *session, const char *command)
{
    assert_starts(ask(session, command), "OK new");
    return session->player.seat->id;
}

static void assert_resumes(const char *name, struct game_id id)
{
    struct session *session = log_in(name);
    assert_string_equal(value_in(ask(session, "RESUME"), "id"), id.text);
    session_end(session);
}

static void play_two_games_in_turn(bool restarts)
{
    struct session *one = log_in("ann");
    struct session *two = log_in("ann");
    struct game_id older = start_game_as(one, "NEW robots");
    struct game_id newer = start_game_as(two, "NEW robots");
    struct game_id bobs = start_game_as(log_in("bob"), "NEW robots");
    assert_resumes("ann", newer);
    ask(one, "FIRE A1");
    if (restarts)
        restart();
    assert_resumes("ann", older);
    assert_resumes("bob", bobs);
    assert_starts(ask(log_in("cy"), "RESUME"), "ERR unknown-id");

    one = log_in("ann");
    ask(one, "RESUME");
    ask(one, "RESIGN");
    assert_true(referee_commit(&referee));
    assert_resumes("ann", newer);
    ask(one, "RESUME");
    ask(one, "RESIGN");
    assert_starts(ask(one, "RESUME"), "ERR unknown-id");
}

TEST(it_takes_up_the_running_game_that_was_played_last)
{
    start_server(NULL);
    play_two_games_in_turn(false);
    start_server("loaded.db");
    play_two_games_in_turn(false);
    start_server("restarted.db");
    play_two_games_in_turn(true);
    assert_starts(ask(join(), "RESUME"), "ERR syntax");
}

TEST(each_player_of_a_match_gets_their_own_seat)
{
    start_server("match.db");
    struct session *ann = log_in("ann");
    ask(ann, "NEW battleship room=den");
    struct game_id bobs = start_game_as(log_in("bob"), "NEW battleship room=den");
    struct game_id anns = ann->player.seat->id;
    restart();
    assert_resumes("ann", anns);
    assert_resumes("bob", bobs);
}

TEST(a_guests_game_does_not_go_to_the_later_owner_of_the_name)
{
    start_server("guest.db");
    start_game_as(join(), "NEW robots name=eve");
    write_file(players, "eve eve-key\n");
    assert_true(commands_read_players(&referee));
    assert_starts(ask(log_in("eve"), "RESUME"), "ERR unknown-id");
    restart();
    assert_starts(ask(log_in("eve"), "RESUME"), "ERR unknown-id");
}

TEST(login_tells_a_person_of_a_game_until_it_expires)
{
    start_server("expiry.db");
    assert_lacks(ask(join_as_human(), "LOGIN ann ann-key"), "RESUME");
    start_game_as(log_in("ann"), "NEW robots");
    restart();
    assert_contains(ask(join_as_human(), "LOGIN ann ann-key"), "type RESUME");
    assert_string_equal(ask(join(), "LOGIN ann ann-key"), "OK login name=ann\n");
    pass_time(3601 * SECOND);
    assert_lacks(ask(join_as_human(), "LOGIN ann ann-key"), "RESUME");
    assert_starts(ask(log_in("ann"), "RESUME"), "ERR unknown-id");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_up_the_running_game_that_was_played_last),
        cmocka_unit_test(each_player_of_a_match_gets_their_own_seat),
        cmocka_unit_test(a_guests_game_does_not_go_to_the_later_owner_of_the_name),
        cmocka_unit_test(login_tells_a_person_of_a_game_until_it_expires),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
