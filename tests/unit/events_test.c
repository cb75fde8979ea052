/* What a listener hears of a game. */
#include "tests/support/sessions.h"

static struct buffer events;

static void note(struct listener *listener, const struct event *event)
{
    static const char *const names[] = {"started",   "placed",   "fired",     "round",
                                        "early-hit", "unranked", "ended",     "let-go",
                                        "forgotten", "retired",  "displaced", "no-show"};
    (void)listener;
    buffer_printf(&events, "%s ", names[event->kind]);
}

static void listen_to_a_new_referee(void)
{
    static struct listener listener = {note, ~0U, NULL};
    open_referee((struct referee_settings){0});
    buffer_free(&events); /* of the referee before */
    table_listen(&referee.table, &listener);
}

static void expect_events(const char *expected)
{
    assert_string_equal(events.length > 0 ? events.bytes : "", expected);
    buffer_free(&events);
}

TEST(each_thing_in_a_game_against_the_computer_is_announced_once)
{
    listen_to_a_new_referee();
    struct session *session = join();
    static const char *const steps[][2] = {
        {"NEW battleship opponent=hunter name=ann", "started "},
        {"FIRE A1", ""},
        {"PLACE random", "placed "},
        {"FIRE A1", "fired round "},
        {"HINT", "unranked "},
        {"STATUS", ""},
        {"NEW robots", "ended forgotten retired started "},
        {"RESIGN", "ended "},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ask(session, steps[i][0]);
        expect_events(steps[i][1]);
    }
}

TEST(a_match_is_one_game_with_two_seats)
{
    listen_to_a_new_referee();
    struct session *ann = join();
    struct session *bob = join();
    ask(ann, "NEW battleship room=r wait=1");
    pass_time(SECOND);
    expect_events("no-show ");
    ask(ann, "NEW battleship room=r");
    ask(bob, "NEW battleship room=r");
    assert_ptr_equal(game_of(ann->player.seat), game_of(bob->player.seat));
    ask(ann, "PLACE random");
    ask(ann, "FIRE A1");
    ask(bob, "PLACE random");
    ask(bob, "FIRE A1");
    expect_events("started placed fired placed fired round ");
    pass_time(120 * SECOND);
    expect_events("ended ");
    ask(bob, format("RESUME %s", ann->player.seat->id.text));
    session_end(bob);
    pass_time(3600 * SECOND);
    expect_events("let-go displaced let-go forgotten forgotten retired ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thing_in_a_game_against_the_computer_is_announced_once),
        cmocka_unit_test(a_match_is_one_game_with_two_seats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
