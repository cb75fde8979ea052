/* Two players, with a clock that the test moves. */
#include "protocol/wire/wire.h"
#include "tests/support/sessions.h"

#define FORFEIT "OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- state="
#define MOVE_TIME (10 * SECOND)

static struct session *ann, *bob;

static void meet(void)
{
    ann = join();
    bob = join();
    assert_string_equal(ask(ann, "NEW battleship room=r name=ann"), "");
    assert_starts(ask(bob, "NEW battleship room=r name=bob"), "OK new");
    assert_starts(heard(ann), "OK new");
}

static void place_in_rows(struct session *session)
{
    for (int ship = 0; ship < CLASSIC_SHIPS; ship++)
        assert_starts(ask(session, format("PLACE %c %c1 right", "ABFSM"[ship], 'A' + ship)), "OK");
}

enum phase { NOTHING_PLACED, BOTH_PLACED, OPENING_SHOT_WAITS, IN_PLAY, LATER_SHOT_WAITS, PHASES };

/* It is Ann whose shot waits. */
static void reach(enum phase phase, micros game_ttl)
{
    open_referee((struct referee_settings){.move_time = MOVE_TIME, .game_ttl = game_ttl});
    meet();
    if (phase >= BOTH_PLACED) {
        place_in_rows(ann);
        place_in_rows(bob);
    }
    if (phase >= OPENING_SHOT_WAITS)
        assert_string_equal(ask(ann, "FIRE J1"), "");
    if (phase >= IN_PLAY) {
        assert_starts(ask(bob, "FIRE J2"), "OK miss cell=J2 ship=- enemy=miss enemy_cell=J1");
        assert_starts(heard(ann), "OK miss cell=J1 ship=- enemy=miss enemy_cell=J2");
    }
    if (phase >= LATER_SHOT_WAITS)
        assert_string_equal(ask(ann, "FIRE J3"), "");
}

static void expect_end(struct session *session, enum phase phase, const char *state,
                       const char *reason)
{
    char forfeit[128];
    snprintf(forfeit, sizeof forfeit, FORFEIT "%s shots=%d\n", state, phase >= IN_PLAY);
    bool waited = session == ann && (phase == OPENING_SHOT_WAITS || phase == LATER_SHOT_WAITS);
    assert_string_equal(heard(session), waited ? forfeit : "");
    assert_string_equal(ask(session, "FIRE J1"), forfeit);
    assert_contains(ask(session, "STATUS"), format(" pending=- time_left=- reason=%s\n", reason));
    assert_contains(ask(session, "REVEAL"),
                    phase >= BOTH_PLACED ? "ROW ship=M cells=E1,E2\nOK" : "OK");
}

TEST(a_resignation_in_every_phase)
{
    for (enum phase phase = 0; phase < PHASES; phase++) {
        reach(phase, 0);
        assert_string_equal(ask(bob, "RESIGN"), "OK resigned state=lost\n");
        expect_end(ann, phase, "won", "resigned");
        expect_end(bob, phase, "lost", "resigned");
        assert_true(referee_deadline(&referee) == NEVER);
    }
}

TEST(a_new_game_resigns_the_match_in_every_phase)
{
    for (enum phase phase = 0; phase < PHASES; phase++) {
        reach(phase, 0);
        assert_starts(ask(bob, "NEW robots"), "OK new");
        expect_end(ann, phase, "won", "resigned");
    }
}

TEST(a_timeout_in_every_phase_and_a_draw_if_both_are_silent)
{
    for (enum phase phase = 0; phase < PHASES; phase++) {
        reach(phase, 0);
        bool ann_fired = ann->awaits_round;
        pass_time((phase >= IN_PLAY ? MOVE_TIME : 5 * MOVE_TIME) - 1);
        assert_contains(ask(bob, "STATUS"), " enemy_name=ann pending=- time_left=1 reason=-\n");
        pass_time(1);
        expect_end(ann, phase, ann_fired ? "won" : "draw", "timeout");
        expect_end(bob, phase, ann_fired ? "lost" : "draw", "timeout");
    }
}

TEST(a_side_that_expires_loses_in_every_phase)
{
    for (enum phase phase = 0; phase < PHASES; phase++) {
        reach(phase, SECOND);
        session_end(bob);
        pass_time(SECOND);
        expect_end(ann, phase, "won", "timeout");
        assert_int_equal(referee.table.census.seats, 1);
    }
}

TEST(two_sides_that_expire_together_are_judged_by_who_owes_a_shot)
{
    reach(OPENING_SHOT_WAITS, SECOND);
    session_end(ann);
    session_end(bob);
    pass_time(SECOND);
    assert_contains(ask(join(), "RESULTS"), " first=ann second=bob winner=first ");
    assert_int_equal(referee.table.census.seats, 0);
}

TEST(no_clock_runs_and_no_game_expires_once_the_server_is_stopping)
{
    reach(LATER_SHOT_WAITS, SECOND);
    referee_begin_stopping(&referee);
    session_end(ann);
    pass_time(100 * MOVE_TIME);
    referee_tick(&referee);
    assert_true(referee_commit(&referee) && referee_deadline(&referee) == NEVER);
    assert_contains(ask(bob, "STATUS"), " time_left=10 reason=-");
    assert_int_equal(referee.table.census.seats, 2);
}

TEST(a_match_evicts_no_more_games_than_it_must)
{
    open_referee((struct referee_settings){.max_games = 3});
    struct session *other = join();
    ask(other, "NEW robots");
    ask(other, "RESIGN");
    session_end(other);
    bob = join();
    ask(bob, "NEW robots");
    ask(join(), "NEW battleship room=r");
    assert_starts(ask(bob, "NEW battleship room=r"), "OK new");
    assert_int_equal(referee.table.census.seats, 3);
}

TEST(a_shot_outlives_its_connection)
{
    reach(OPENING_SHOT_WAITS, 0);
    struct game_id id = ann->player.seat->id;
    session_end(ann);
    ann = join();
    assert_contains(ask(ann, format("RESUME %s", id.text)), " pending=J1 ");
    assert_starts(ask(ann, "PLACE random"), "ERR already-placed");
    assert_starts(ask(bob, "FIRE A1"), "OK hit cell=A1 ship=- enemy=miss enemy_cell=J1");
    assert_string_equal(heard(ann), "");
    assert_contains(ask(ann, "STATUS"),
                    " last=miss last_cell=J1 last_enemy=hit last_enemy_cell=A1");
    assert_starts(ask(ann, "FIRE J1"), "ERR already-fired");
}

TEST(nothing_that_the_other_side_does_shows_before_the_round)
{
    reach(NOTHING_PLACED, 0);
    const char *before = format("%s", ask(bob, "STATUS"));
    ask(ann, "PLACE random");
    ask(ann, "FIRE C3");
    assert_string_equal(ask(bob, "STATUS"), before);
    assert_lacks(before, ann->player.seat->id.text);
    assert_true(record_of(ann->player.seat)->streams[0].seed !=
                record_of(bob->player.seat)->streams[1].seed);
}

TEST(both_fleets_sunk_in_one_round_is_a_draw)
{
    reach(BOTH_PLACED, 0);
    for (int cell = next_ship_cell(ann, FIRST_SIDE, -1); cell >= 0;) {
        fire_at(ann, cell);
        const char *reply = format("%s", fire_at(bob, cell));
        assert_string_equal(heard(ann), reply);
        cell = next_ship_cell(ann, FIRST_SIDE, cell);
        assert_contains(reply, cell < 0 ? "state=draw shots=17" : "state=playing");
    }
    assert_starts(ask(ann, "FIRE J9"), "ERR game-over");
    assert_contains(ask(bob, "STATUS"), "reason=sunk\n");
}

TEST(comers_are_paired_in_order_and_the_rest_are_no_shows)
{
    open_referee((struct referee_settings){0});
    static const char *const wishes[] = {"room=r name=a against=e", "room=other name=b wait=7",
                                         "room=r name=c", "room=r name=d", "room=r name=e"};
    struct session *comers[COUNT_OF(wishes)];
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        comers[i] = join();
        ask(comers[i], "NEW robots");
        ask(comers[i], format("NEW battleship %s", wishes[i]));
    }
    assert_contains(ask(comers[3], "STATUS"), "enemy_name=c ");
    assert_contains(ask(comers[4], "STATUS"), "enemy_name=a ");
    pass_time(7 * SECOND - 1);
    assert_string_equal(heard(comers[1]), "");
    pass_time(1);
    assert_starts(heard(comers[1]), "ERR no-show");
    assert_contains(ask(comers[1], "STATUS"), "game=robots");
    assert_int_equal(wakes, 3);
}

TEST(a_full_table_refuses_the_second_comer_and_keeps_the_first_waiting)
{
    open_referee((struct referee_settings){.max_games = 2});
    struct session *other = join();
    ask(other, "NEW robots");
    ann = join();
    bob = join();
    ask(ann, "NEW battleship room=r");
    assert_starts(ask(bob, "NEW battleship room=r"), "ERR busy");
    ask(other, "RESIGN");
    session_end(other);
    assert_starts(ask(bob, "NEW battleship room=r"), "OK new");
    assert_starts(heard(ann), "OK new");
    assert_int_equal(referee.table.census.seats, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resignation_in_every_phase),
        cmocka_unit_test(a_new_game_resigns_the_match_in_every_phase),
        cmocka_unit_test(a_timeout_in_every_phase_and_a_draw_if_both_are_silent),
        cmocka_unit_test(a_side_that_expires_loses_in_every_phase),
        cmocka_unit_test(two_sides_that_expire_together_are_judged_by_who_owes_a_shot),
        cmocka_unit_test(no_clock_runs_and_no_game_expires_once_the_server_is_stopping),
        cmocka_unit_test(a_match_evicts_no_more_games_than_it_must),
        cmocka_unit_test(a_shot_outlives_its_connection),
        cmocka_unit_test(nothing_that_the_other_side_does_shows_before_the_round),
        cmocka_unit_test(both_fleets_sunk_in_one_round_is_a_draw),
        cmocka_unit_test(comers_are_paired_in_order_and_the_rest_are_no_shows),
        cmocka_unit_test(a_full_table_refuses_the_second_comer_and_keeps_the_first_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
