/* Play mode, with no socket. */
#include "tests/support/sessions.h"

/* The screen's text, without its colours. Checks what must hold for every reply. */
static const char *on_screen(const char *reply)
{
    static char text[64 * 1024];
    size_t length = 0;
    size_t column = 0;
    for (const char *c = reply; *c != '\0'; c++) {
        if (column == 0 && (c[0] == '#' || !strncmp(c, "OK ", 3) || !strncmp(c, "ERR ", 4) ||
                            !strncmp(c, "ROW ", 4)))
            FAIL("a line for programs: %s", c);
        if (*c == '\x1b') {
            c = strchr(c, 'm');
            continue;
        }
        text[length++] = *c;
        column = *c == '\n' ? 0 : column + 1;
        if (column >= 80)
            FAIL("too wide: %s", reply);
    }
    text[length] = '\0';
    return text;
}

static const char *type_line(struct session *session, const char *line)
{
    const char *text = on_screen(ask(session, line));
    if (!session->ended && strcmp(text + strlen(text) - 2, "> ") != 0)
        FAIL("no prompt after %s: %s", line, text);
    return text;
}

static struct session *join_to_play(void)
{
    struct session *session = join_as_human();
    assert_contains(type_line(session, "PLAY"), "Choose a game, 1 to 7> ");
    return session;
}

TEST(copying_each_prompts_example_finishes_a_game_and_again_starts_the_next)
{
    open_referee((struct referee_settings){0});
    struct session *person = join_to_play();
    const char *text = type_line(person, "2");
    for (int games = 0; games < 3; games++) {
        assert_contains(text, games < 2 ? "Battleship against hunter" : "Robot World.");
        for (const char *example; (example = strstr(text, "(such as "));) {
            example += strlen("(such as ");
            text = type_line(person, format("%.*s", (int)strcspn(example, ";"), example));
        }
        assert_contains(text, games < 2 ? "Type again, menu, history, review or quit> "
                                        : "Type again, menu, history or quit> ");
        assert_true(games == 0 || strstr(text, "Since you connected, you have won"));
        text = type_line(person, games == 1 ? "7" : "again");
    }
    assert_contains(ask(person, "board"), "\x1b[0;96;44m");
}

TEST(every_command_and_every_refusal_fits_the_screen)
{
    static const char *const lines[] = {"",
                                        "9",
                                        "name",
                                        "name Abcdefghijklmnopqrstuvwxyz012345",
                                        "help",
                                        "help commands",
                                        "help play",
                                        "help battleship",
                                        "help robots",
                                        "help new",
                                        "opponents",
                                        "results",
                                        "info",
                                        "board",
                                        "7",
                                        "z9",
                                        "a1",
                                        "history",
                                        "hint",
                                        "scores",
                                        "resign",
                                        "reveal",
                                        "export",
                                        "3",
                                        "a1 sideways",
                                        "j9 across",
                                        "carrier a1 b2",
                                        "new chess",
                                        "random",
                                        "hint",
                                        "e5",
                                        "history",
                                        "reveal",
                                        "5",
                                        "config",
                                        "config A",
                                        "\x1b[A",
                                        "new battleship x=1",
                                        "give up",
                                        "export",
                                        "reveal",
                                        "menu",
                                        "6",
                                        "no room",
                                        "menu",
                                        "quit"};
    open_referee((struct referee_settings){0});
    struct session *person = join_to_play();
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *text = type_line(person, lines[i]);
        assert_true(lines[i][0] == '\0' || strchr(text + 1, '\n'));
    }
    assert_true(person->ended);
}

TEST(it_asks_before_new_discards_a_running_game)
{
    static const char *const ways[] = {"new robots", "again", "NEW battleship room=x wait=0"};
    open_referee((struct referee_settings){0});
    struct session *person = join_to_play();
    type_line(person, "1");
    const struct seat *first = person->player.seat;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_contains(type_line(person, ways[i]), "Type yes or no> ");
        assert_contains(type_line(person, i == 0 ? "no" : "board"), "Your fleet");
        assert_contains(type_line(person, "yes"), "is not a command");
        assert_ptr_equal(person->player.seat, first);
    }
    assert_contains(type_line(person, "7"), "is not a command");
    type_line(person, "menu");
    assert_contains(type_line(person, "7"), "Type yes or no> ");
    assert_contains(type_line(person, "y"), "Robot World.");
    assert_contains(type_line(person, "again"), "Type yes or no> ");
}

TEST(the_other_modes_leave_it)
{
    open_referee((struct referee_settings){0});
    struct session *person = join_to_play();
    assert_string_equal(ask(person, "MODE script"), "\nOK mode mode=script\n");
    ask(person, "NEW robots");
    assert_contains(type_line(person, "MODE play"), "Your shot (");
    assert_string_equal(ask(person, "mode human"), "\nOK mode mode=human\n");
    assert_contains(ask(person, "board"), "\nOK status ");
}

static struct session *enter_room(const char *name)
{
    struct session *person = join_to_play();
    type_line(person, format("name %s", name));
    assert_contains(type_line(person, "6"), "The word> ");
    type_line(person, "den");
    return person;
}

TEST(one_who_stops_waiting_for_a_partner_is_not_paired)
{
    open_referee((struct referee_settings){0});
    static const char *const ways_out[] = {"QUIT", "RESIGN"};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        struct session *ann = enter_room("ann");
        assert_contains(type_line(ann, "STATUS"), "Nobody has come to room den");
        assert_contains(type_line(ann, "HELP"), "give the game up");
        assert_contains(type_line(ann, "new robots"), "Waiting (");
        type_line(ann, ways_out[i]);
        assert_false(session_is_waiting(ann));
    }
    assert_string_equal(ask(join(), "NEW battleship room=den"), "");
}

TEST(one_who_waits_for_a_shot_can_look_and_resign_and_the_other_is_told)
{
    open_referee((struct referee_settings){0});
    struct session *ann = enter_room("ann");
    struct session *bob = enter_room("bob");
    assert_contains(on_screen(heard(ann)), "[600 s] Your carrier, 5 long");
    type_line(ann, "random");
    type_line(bob, "random");
    assert_contains(type_line(ann, "a1"), "Waiting for bob's shot");
    assert_contains(type_line(ann, "status"), "Your fleet");
    assert_contains(type_line(ann, "a2"), "has not fired yet");
    type_line(bob, "j9");
    assert_contains(on_screen(heard(ann)), "Bob fired at J9");
    type_line(ann, "a2");
    assert_contains(type_line(ann, "resign"), "You resigned. Bob won.\nType again");
    assert_contains(on_screen(heard(bob)), "Ann resigned. You won!\nType again");
    assert_contains(type_line(bob, "results"), "den: bob beat ann in 1 round (resigned)");
    type_line(bob, "again");
    pass_time(0);
    assert_contains(on_screen(heard(ann)), "wants a rematch");
    assert_contains(type_line(ann, "again"), "Battleship against bob");
    type_line(ann, "quit");
    pass_time(0);
    assert_contains(on_screen(heard(bob)), "The other player has left");
    type_line(bob, "new robots");
    type_line(bob, "yes");
    assert_string_equal(bob->player.seat->name.text, "bob");
    close_referee();
}

TEST(no_wait_and_no_question_outlives_its_place)
{
    open_referee((struct referee_settings){0});
    struct session *ann = enter_room("ann");
    assert_contains(ask(ann, "MODE script"), "\nOK mode mode=script\n");
    assert_false(session_is_waiting(ann));
    struct session *bob = enter_room("bob");
    assert_contains(type_line(bob, "6"), "Waiting (");
    assert_contains(type_line(bob, "menu"), "Waiting (");
    ask(ann, "NEW battleship room=den");
    assert_contains(on_screen(heard(bob)), "Your carrier");
    type_line(bob, "random");
    type_line(bob, "a1");
    ask(bob, "MODE script");
    assert_false(session_is_waiting(bob));
    assert_contains(ask(bob, "STATUS"), " pending=A1 ");
}

TEST(a_rematch_is_played_in_the_latest_name)
{
    open_referee((struct referee_settings){0});
    struct session *person = join_to_play();
    static const char *const lines[] = {"name ann", "7", "resign", "name bob", "again"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        type_line(person, lines[i]);
    assert_string_equal(person->player.seat->name.text, "bob");
    assert_contains(type_line(person, "play battleship"), "Type yes or no> ");
    close_referee();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copying_each_prompts_example_finishes_a_game_and_again_starts_the_next),
        cmocka_unit_test(every_command_and_every_refusal_fits_the_screen),
        cmocka_unit_test(it_asks_before_new_discards_a_running_game),
        cmocka_unit_test(the_other_modes_leave_it),
        cmocka_unit_test(one_who_stops_waiting_for_a_partner_is_not_paired),
        cmocka_unit_test(one_who_waits_for_a_shot_can_look_and_resign_and_the_other_is_told),
        cmocka_unit_test(no_wait_and_no_question_outlives_its_place),
        cmocka_unit_test(a_rematch_is_played_in_the_latest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
