/* People who wait for each other: the way out of a wait, AGAIN, and news of the other player. */
#include "tests/support/leagues.h"

static struct session *ann;
static struct session *bob;
static char bobs_id[64];

static void start_match(void)
{
    open_referee((struct referee_settings){0});
    ann = join_as_human();
    bob = join_as_human();
    ask(ann, "NEW battleship room=den name=ann");
    snprintf(bobs_id, sizeof bobs_id, "%s",
             value_in(ask(bob, "NEW battleship room=den name=bob"), "id"));
    ask(ann, "PLACE random");
    ask(bob, "PLACE random");
}

static const char *news_of(struct session *session)
{
    pass_time(0);
    return heard(session);
}

static void finish_match(void)
{
    start_match();
    ask(bob, "RESIGN");
    assert_starts(news_of(ann), "# The other player has resigned. You won!");
}

/* The silence after which a line counts as typed. */
#define PAUSE (SECOND / 20)

/* Shows a waiting session a line that comes by itself, and says whether that ends the wait. */
static bool type_after(struct session *session, micros pause, const char *line)
{
    pass_time(pause);
    waits_note_bytes(session, true);
    return waits_hear_line(session, text_of(line), true);
}

static struct session *wait_in_room(void)
{
    open_referee((struct referee_settings){0});
    struct session *person = join_as_human();
    ask(person, "new battleship room=typo");
    return person;
}

TEST(each_word_for_leaving_ends_a_wait_after_a_second)
{
    static const char *const words[] = {"QUIT", "q", "exit # now", "resign", "Give  up"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct session *person = wait_in_room();
        assert_false(type_after(person, SECOND - 1, words[i]));
        assert_false(type_after(person, PAUSE, "quit now"));
        assert_starts(heard(person), "# That waits behind your NEW");
        pass_time(PAUSE);
        assert_starts(heard(person), "# That waits behind your NEW");
        assert_true(type_after(person, 0, words[i]));
        assert_starts(heard(person), "ERR no-show");
        assert_false(session_is_waiting(person));
    }
}

TEST(what_was_sent_together_waits_however_it_is_cut)
{
    struct session *person = wait_in_room();
    for (int piece = 0; piece < 40; piece++)
        assert_false(type_after(person, PAUSE - 1, "QUIT"));
    pass_time(5 * SECOND);
    waits_note_bytes(person, false);
    assert_false(waits_hear_line(person, text_of("QUIT"), true));
    assert_string_equal(heard(person), "");

    pass_time(5 * SECOND);
    waits_note_bytes(person, true);
    assert_false(waits_hear_line(person, text_of("STATUS"), false));
    assert_false(type_after(person, 0, "QUIT"));
    assert_true(type_after(person, SECOND, "QUIT"));
}

TEST(lines_in_quick_succession_were_sent_together_and_are_told_so_once)
{
    struct session *person = wait_in_room();
    assert_false(type_after(person, 2 * SECOND, "PLACE random"));
    assert_false(type_after(person, PAUSE - 1, "FIRE A1"));
    assert_false(type_after(person, PAUSE - 1, "QUIT"));
    assert_string_equal(heard(person), "");
    pass_time(PAUSE);
    assert_string_equal(heard(person),
                        "# That waits behind your NEW: nobody has joined you in room typo yet.\n"
                        "# Type RESIGN to stop waiting, or QUIT to leave.\n");

    assert_false(type_after(person, SECOND, "STATUS"));
    ask(join(), "NEW battleship room=typo");
    pass_time(PAUSE);
    assert_lacks(heard(person), "That waits");
}

TEST(a_script_and_a_wrong_key_wait_to_the_end)
{
    open_referee((struct referee_settings){0});
    struct session *script = join();
    ask(script, "NEW battleship room=r");
    assert_false(type_after(script, 5 * SECOND, "QUIT"));
    assert_string_equal(heard(script), "");

    struct session *guesser = join_as_human();
    for (int i = 0; i < 8; i++) {
        pass_time(5 * SECOND);
        ask(guesser, "LOGIN ann guess");
    }
    assert_false(type_after(guesser, 2 * SECOND, "QUIT"));
    assert_true(session_is_waiting(guesser));
}

TEST(a_shot_stays_in_the_air_and_resign_gives_the_game_up)
{
    start_match();
    ask(ann, "FIRE A1");
    assert_false(type_after(ann, 10 * SECOND, "help"));
    pass_time(PAUSE);
    assert_contains(heard(ann), "behind your FIRE: the other player has 590 seconds");
    assert_true(type_after(ann, 0, "resign"));
    assert_starts(heard(ann), "ERR pending");
    assert_contains(ask(ann, "FIRE A1"), "Waiting");
    waits_hurry(ann, false);
    assert_starts(heard(ann), "ERR pending");
    assert_contains(ask(ann, "STATUS"), " pending=A1 ");
    assert_contains(ask(ann, "resign"), "OK resigned");
}

TEST(resign_in_a_room_spares_the_game_from_before)
{
    open_referee((struct referee_settings){0});
    ann = join_as_human();
    ask(ann, "NEW robots");
    ask(ann, "NEW battleship room=typo");
    assert_true(type_after(ann, SECOND, "resign"));
    assert_contains(ask(ann, "resign"), "ERR wrong-game");
    waits_hurry(ann, true);
    assert_contains(ask(ann, "resign"), "OK resigned");
}

TEST(a_league_and_a_spectator_can_be_left)
{
    open_referee((struct referee_settings){.players_path = write_players_file()});
    pair_in_cup(log_in("ann"), log_in("bob"));
    struct session *cy = log_in("cy");
    ask(cy, "MODE human");
    ask(cy, "NEW battleship league=cup");
    assert_true(type_after(cy, SECOND, "resign"));
    assert_starts(heard(cy), "ERR no-show");
    ask(cy, "WATCH 1");
    assert_true(type_after(cy, SECOND, "q"));
    assert_contains(heard(cy), "OK watch match=1 state=playing");
    assert_false(session_is_waiting(cy));
}

TEST(again_never_discards_a_running_game_unasked)
{
    start_match();
    ask(ann, "FIRE A1");
    assert_starts(ask(bob, "again"), "ERR not-ready the other player waits for your shot");
    ask(bob, "PLAY");
    assert_contains(ask(bob, "again"), "yes or no");
    assert_contains(ask(bob, "yes"), "You have resigned");
    const char *news = news_of(ann);
    assert_contains(news, "OK forfeit");
    assert_contains(news, "wants a rematch");
    assert_contains(ask(ann, "again"), "OK new");
    assert_string_equal(news_of(ann), "");
    assert_lacks(news_of(bob), "The other player has gone");
}

TEST(both_hear_of_a_new_game_that_holds_up_their_match)
{
    start_match();
    ask(ann, "FIRE A1");
    assert_contains(ask(bob, "NEW battleship room=den name=bob"), "Your match is still on");
    assert_contains(news_of(ann), "type resign, and then again");
    assert_true(type_after(bob, SECOND, "resign"));
    assert_starts(news_of(ann), "# The other player is back.");
}

TEST(one_who_wants_a_rematch_hears_that_nobody_will_come)
{
    finish_match();
    ask(bob, "QUIT");
    assert_string_equal(news_of(ann), "# The other player has left.\n");
    ask(ann, "again");
    assert_contains(news_of(ann), "NEW battleship room=den name=bob\n");

    finish_match();
    ask(ann, "again");
    assert_contains(news_of(bob), "wants a rematch");
    ask(bob, "NEW robots");
    assert_contains(news_of(ann), "has gone on to another game");
}

TEST(friends_who_miss_each_other_in_one_room_hear_why)
{
    finish_match();
    ask(ann, "again");
    assert_starts(ask(bob, "NEW battleship room=den name=bob size=8"), "ERR wrong-rules");
    assert_contains(news_of(ann), "other rules");
    heard(bob);
    ask(bob, "NEW battleship room=den");
    assert_contains(news_of(ann), "not under the name bob");
    assert_contains(news_of(bob), "for a player of another name");
}

static struct session *come_back(void)
{
    struct session *session = join();
    assert_starts(ask(session, format("RESUME %s", bobs_id)), "OK resumed");
    return session;
}

TEST(a_person_hears_of_a_drop_a_return_and_a_leaving_and_a_script_does_not)
{
    start_match();
    ask(ann, "FIRE A1");
    pass_time(100 * SECOND);
    session_end(bob);
    assert_starts(news_of(ann), "# The other player has lost the connection. The clock has 500 ");
    bob = come_back();
    assert_string_equal(news_of(ann),
                        "# The other player is back. The clock has 500 seconds left.\n");
    ask(bob, "QUIT");
    assert_starts(news_of(ann), "# The other player has left.");
    assert_true(session_is_waiting(ann));
    bob = come_back();
    session_end(ann);
    assert_string_equal(news_of(bob), "");
}

TEST(a_person_hears_that_another_connection_has_taken_the_game)
{
    start_match();
    struct session *script = come_back();
    assert_string_equal(news_of(bob), format("# Another connection has taken your game.\n"
                                             "# To take it back, type RESUME %s\n",
                                             bobs_id));
    assert_contains(ask(bob, format("RESUME %s", bobs_id)), "OK resumed");
    assert_string_equal(news_of(script), "");
    assert_string_equal(news_of(ann), "");
}

TEST(a_partner_who_comes_and_goes_floods_nobody)
{
    start_match();
    int tellings = 0;
    for (int i = 0; i < 500; i++) {
        session_end(bob);
        tellings += news_of(ann)[0] != '\0';
        bob = come_back();
        tellings += news_of(ann)[0] != '\0';
    }
    assert_int_equal(tellings, 8);
    session_end(bob);
    pass_time(10 * SECOND);
    assert_starts(heard(ann), "# The other player has lost the connection. The clock has 590 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_word_for_leaving_ends_a_wait_after_a_second),
        cmocka_unit_test(what_was_sent_together_waits_however_it_is_cut),
        cmocka_unit_test(lines_in_quick_succession_were_sent_together_and_are_told_so_once),
        cmocka_unit_test(a_script_and_a_wrong_key_wait_to_the_end),
        cmocka_unit_test(a_shot_stays_in_the_air_and_resign_gives_the_game_up),
        cmocka_unit_test(resign_in_a_room_spares_the_game_from_before),
        cmocka_unit_test(a_league_and_a_spectator_can_be_left),
        cmocka_unit_test(again_never_discards_a_running_game_unasked),
        cmocka_unit_test(both_hear_of_a_new_game_that_holds_up_their_match),
        cmocka_unit_test(one_who_wants_a_rematch_hears_that_nobody_will_come),
        cmocka_unit_test(friends_who_miss_each_other_in_one_room_hear_why),
        cmocka_unit_test(a_person_hears_of_a_drop_a_return_and_a_leaving_and_a_script_does_not),
        cmocka_unit_test(a_person_hears_that_another_connection_has_taken_the_game),
        cmocka_unit_test(a_partner_who_comes_and_goes_floods_nobody),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
