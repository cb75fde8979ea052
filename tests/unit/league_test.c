/* A league's matches, lists, spectators and organiser. */
#include "tests/support/leagues.h"

static struct referee_settings settings;
static struct session *ann, *bob, *cy;

static void log_all_in(void)
{
    open_referee(settings);
    ann = log_in("ann");
    bob = log_in("bob");
    cy = log_in("cy");
}

/* `file` may be NULL. */
static void open_league(const char *file)
{
    static char path[256];
    snprintf(path, sizeof path, "%s", scratch_path(file ? file : "none"));
    settings = (struct referee_settings){.players_path = write_players_file(),
                                         .data_path = file ? path : NULL};
    log_all_in();
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    log_all_in();
}

static void begin_match(void)
{
    pair_in_cup(ann, bob);
    for (const char *ship = "ABFSM"; *ship; ship++) {
        ask(ann,
            format("PLACE %c %c1 right", *ship, 'A' + (int)strcspn("ABFSM", (char[]){*ship, 0})));
        ask(bob,
            format("PLACE %c %c3 right", *ship, 'F' + (int)strcspn("ABFSM", (char[]){*ship, 0})));
    }
}

static void play_round(const char *anns, const char *bobs)
{
    ask(ann, format("FIRE %s", anns));
    ask(bob, format("FIRE %s", bobs));
    heard(ann);
    pass_time(0);
}

TEST(nobody_meets_themselves)
{
    open_league(NULL);
    struct session *again = log_in("ann");
    ask(ann, "NEW battleship league=cup");
    assert_string_equal(ask(again, "NEW battleship league=CUP"), "");
    assert_starts(heard(ann), "ERR replaced");
    pass_time(10 * SECOND);
    assert_string_equal(heard(again), "");
    ask(bob, "NEW battleship league=cup");
    pass_time(0);
    assert_contains(heard(again), " league=cup match=1 against=bob\n");
}

TEST(a_favourite_opponent_cannot_be_had_by_timing)
{
    open_league(NULL);
    beat_in_cup(ann, bob);
    pair_in_cup(cy, log_in("dee"));
    ask(bob, "NEW battleship league=cup");
    ask(ann, "NEW battleship league=cup wait=0");
    pass_time(0);
    assert_starts(heard(ann), "ERR no-show");
}

TEST(leaving_loses_the_match_unless_one_comes_back)
{
    open_league(NULL);
    begin_match();
    play_round("A1", "A1");
    session_end(ann);
    ann = log_in("ann");
    assert_contains(ask(ann, "STATUS"), "shots=1");
    struct session *newer = log_in("ann");
    assert_starts(ask(newer, "STATUS"), "ERR no-game");
    assert_contains(
        ask(newer, "NEW battleship league=cup"),
        "state=playing opponent=player unplaced=- league=cup match=1 against=bob resumed=yes");
    session_end(newer);
    ask(bob, "FIRE A2");
    pass_time(120 * SECOND);
    assert_contains(ask(cy, "MATCHES cup"),
                    "state=over first=ann second=bob winner=second shots=1 reason=timeout");
    assert_string_equal(ask(cy, "RESULTS"), "OK results count=0\n");
}

TEST(without_keys_a_name_does_not_open_its_match)
{
    open_referee((struct referee_settings){0});
    ann = join();
    assert_starts(ask(ann, "NEW battleship league=cup"), "ERR syntax");
    ask(ann, "NEW battleship league=cup name=ann");
    ask(join(), "NEW battleship league=cup name=bob");
    pass_time(0);
    assert_starts(ask(join(), "NEW battleship league=cup name=ann"), "ERR busy");
    assert_starts(ask(join(), "ADMIN close cup"), "ERR denied");
}

TEST(idle_players_do_not_move_a_rating)
{
    open_league(NULL);
    for (int i = 0; i < 20; i++)
        beat_in_cup(i < 15 ? ann : bob, i < 15 ? bob : ann);
    beat_in_cup(cy, log_in("dee"));
    const char *standings = ask(join(), "STANDINGS league=cup");
    assert_contains(standings,
                    "rank=1 name=ann rating=1590 error=84 games=20 wins=15 draws=0 losses=5 ");
    assert_contains(standings, "rank=2 name=bob rating=1410 ");
}

TEST(matches_come_in_pages_with_running_ones_in_their_place)
{
    open_league(NULL);
    beat_in_cup(ann, bob);
    pair_in_cup(cy, log_in("dee"));
    beat_in_cup(ann, bob);
    beat_in_cup(bob, ann);
    const char *page = ask(ann, "MATCHES league=cup limit=2");
    assert_starts(page, "ROW match=4 state=over");
    assert_contains(page, "OK matches count=2 next=3\n");
    page = ask(ann, "MATCHES league=cup limit=2 before=3");
    assert_starts(page, "ROW match=2 state=playing");
    assert_contains(page, "OK matches count=2 next=-\n");
    assert_contains(ask(ann, "MATCHES cup state=playing"), "time=- counts=yes\nOK matches count=1");
    assert_string_equal(ask(ann, "MATCHES other"), "OK matches count=0 next=-\n");
}

static void assert_hides_all(const char *seen)
{
    assert_lacks(seen, "cells=");
    assert_lacks(seen, ann->player.seat->id.text);
    assert_lacks(seen, bob->player.seat->id.text);
    assert_lacks(seen, "J9");
    assert_lacks(seen, " A  A ");
    assert_lacks(seen, "[a]");
}

TEST(a_spectator_sees_only_what_both_players_know)
{
    open_league(NULL);
    begin_match();
    struct session *watchers[] = {join(), join_as_human()};
    for (int i = 0; i < 2; i++)
        ask(watchers[i], "WATCH match=1");
    ask(ann, "FIRE F3");
    pass_time(0);
    assert_string_equal(heard(watchers[0]), "");
    ask(bob, "FIRE A1");
    ask(ann, "FIRE J9");
    pass_time(0);
    for (int i = 0; i < 2; i++) {
        const char *seen = heard(watchers[i]);
        assert_starts(
            seen, "ROW round=1 cell=F3 result=hit ship=- enemy=hit enemy_cell=A1 enemy_ship=-\n");
        assert_hides_all(seen);
        assert_hides_all(ask(watchers[i], "WATCH 1"));
    }
    ask(watchers[0], "WATCH match=1 after=1");
    ask(bob, "RESIGN");
    pass_time(0);
    const char *end = heard(watchers[0]);
    assert_starts(end, "ROW ship=A cells=A1,A2,A3,A4,A5 player=first\n");
    assert_contains(end, "ROW ship=M cells=J3,J4 player=second\nOK watch match=1 state=over");
}

TEST(a_replay_is_the_first_players_history)
{
    open_league(NULL);
    begin_match();
    struct session *ahead = join();
    ask(ahead, "WATCH match=1 after=2");
    play_round("J3", "C1");
    play_round("J4", "C2");
    assert_string_equal(heard(ahead), "");
    play_round("A1", "C3");
    assert_starts(
        heard(ahead),
        "ROW round=3 cell=A1 result=miss ship=- enemy=sunk enemy_cell=C3 enemy_ship=F\nOK");
    ask(bob, "RESIGN");
    char rows[512];
    const char *history = ask(ann, "HISTORY");
    snprintf(rows, sizeof rows, "%.*s", (int)(strstr(history, "OK") - history), history);
    assert_starts(ask(cy, "WATCH match=1"), rows);
    assert_starts(ask(cy, "WATCH match=1 after=1"), strchr(rows, '\n') + 1);
}

TEST(a_crowd_is_answered_after_the_players_and_may_leave)
{
    open_league(NULL);
    begin_match();
    struct session *last = NULL;
    for (int i = 0; i < 1000; i++) {
        ask(last = join(), "WATCH match=1");
        if (i % 10 == 0)
            session_end(last);
    }
    wakes = 0;
    ask(ann, "FIRE A1");
    ask(bob, "FIRE A1");
    assert_int_equal(wakes, 1);
    session_end(last);
    pass_time(0);
    assert_int_equal(wakes, 1 + 899);
}

TEST(play_mode_follows_a_match_until_the_next_line)
{
    open_league(NULL);
    begin_match();
    struct session *person = join_as_human();
    ask(person, "PLAY");
    assert_contains(ask(person, "watch 1"), "Watching");
    play_round("A1", "B1");
    play_round("A2", "B2");
    assert_contains(heard(person), "bob fired at B2 and hit");
    assert_contains(ask(person, "standings cup"), "No match of league cup has ended");
    play_round("A3", "B3");
    assert_string_equal(heard(person), "");
}

TEST(a_large_leagues_standings_rest_but_miss_nothing)
{
    open_referee((struct referee_settings){0});
    struct session *players[ENTRANT_LIMIT];
    for (int i = 0; i < ENTRANT_LIMIT; i++)
        ask(players[i] = join(), format("NEW battleship league=cup name=%d", i));
    struct session *reader = join();
    assert_starts(ask(reader, "NEW battleship league=cup name=late"), "ERR busy");
    pass_time(0);
    ask(players[0], "RESIGN");
    assert_contains(ask(reader, "STANDINGS cup"), "count=2 ");
    ask(players[2], "RESIGN");
    assert_string_equal(ask(reader, "STANDINGS cup"), "");
    pass_time(SECOND / 10);
    assert_contains(heard(reader), "count=4 ");
}

TEST(standings_that_have_waited_are_written_one_at_a_time)
{
    open_referee((struct referee_settings){0});
    enum { CROWD = 100 };
    struct session *player = NULL;
    for (int i = 0; i < CROWD; i++)
        ask(player = join(), format("NEW battleship league=cup name=%d", i));
    pass_time(0);
    ask(player, "STANDINGS cup");
    ask(player, "RESIGN");
    for (int i = 0; i < CROWD; i++)
        assert_string_equal(ask(join(), "STANDINGS cup"), "");
    referee.now += SECOND;
    wakes = 0;
    commands_tick(&referee);
    assert_int_equal(wakes, 1);
    pass_time(0);
    assert_int_equal(wakes, CROWD);
}

TEST(a_restart_keeps_all_of_a_league)
{
    open_league("kept.db");
    beat_in_cup(cy, ann);
    beat_in_cup(ann, cy);
    beat_in_cup(bob, cy);
    begin_match();
    play_round("F3", "A1");
    ask(log_in("boss"), "ADMIN bar dee");
    ask(log_in("boss"), "ADMIN pause next");
    const char *const questions[] = {"STANDINGS cup", "MATCHES cup", "WATCH 2", "WATCH 4",
                                     "LEAGUES"};
    static char before[COUNT_OF(questions)][1024];
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        snprintf(before[i], sizeof before[i], "%s", ask(cy, questions[i]));
    restart();
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        assert_string_equal(ask(cy, questions[i]), before[i]);
    assert_starts(ask(join(), "LOGIN dee dee-key"), "ERR denied");
    assert_starts(ask(bob, "RESIGN"), "OK resigned");
    restart();
    beat_in_cup(ann, bob);
    assert_starts(ask(cy, "MATCHES cup"), "ROW match=5 ");
    assert_contains(ask(cy, "STANDINGS cup"), "games=4 wins=3 draws=0 losses=1");
}

TEST(nothing_of_a_league_is_told_before_it_is_stored)
{
    open_league("held.db");
    begin_match();
    play_round("A1", "A1");
    const char *const questions[] = {"WATCH 1", "MATCHES cup", "STANDINGS cup", "LEAGUES"};
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        struct session *reader = join();
        ask(reader, questions[i]);
        assert_true(reader->unsaved);
    }
}

TEST(the_organiser_pauses_and_closes_a_league)
{
    open_league(NULL);
    struct session *boss = log_in("boss");
    assert_starts(ask(boss, "ADMIN close cup"), "ERR unknown-id");
    assert_string_equal(ask(boss, "ADMIN pause league=cup"), "OK paused league=cup\n");
    ask(ann, "NEW battleship league=cup");
    ask(bob, "NEW battleship league=cup");
    ask(cy, "NEW battleship league=cup");
    pass_time(10 * SECOND);
    assert_string_equal(heard(ann), "");
    ask(boss, "ADMIN resume cup");
    pass_time(0);
    assert_starts(heard(ann), "OK new");
    ask(boss, "ADMIN close cup");
    assert_starts(heard(cy), "ERR closed");
    assert_starts(ask(ann, "RESIGN"), "OK resigned");
    assert_starts(ask(ann, "NEW battleship league=cup"), "ERR closed");
    assert_contains(ask(ann, "STANDINGS cup"), "state=closed matches=1");
}

TEST(the_organiser_sees_and_removes_players)
{
    open_league(NULL);
    begin_match();
    ask(cy, "NEW robots");
    struct session *boss = log_in("boss");
    assert_string_equal(
        ask(boss, "ADMIN connections limit=1 after=2"),
        "ROW client=3 address=- login=cy name=cy state=playing game=robots waits_for=-\n"
        "OK connections count=1 total=4\n");
    assert_string_equal(ask(boss, "ADMIN games"),
                        "ROW game=battleship first=ann second=bob opponent=player shots=0 "
                        "connected=2 league=cup match=1\n"
                        "ROW game=robots first=cy second=- opponent=- shots=0 connected=1 room=-\n"
                        "OK games count=2 total=2\n");
    assert_string_equal(ask(boss, "ADMIN kick client=3"), "OK kicked name=- count=1\n");
    ask(ann, "FIRE A1");
    assert_contains(ask(boss, "ADMIN connections limit=1"), " waits_for=bob league=cup match=1\n");
    assert_string_equal(ask(boss, "ADMIN bar ANN"), "OK barred name=ann count=1\n");
    assert_starts(heard(ann), "ERR kicked");
    assert_starts(ask(join(), "LOGIN ann ann-key"), "ERR denied");
    assert_starts(ask(boss, "ADMIN bar boss"), "ERR denied");
    ask(boss, "ADMIN unbar ann");
    assert_contains(ask(bob, "STATUS"), " reason=aborted ");
    ask(log_in("ann"), "NEW battleship league=cup");
    assert_contains(ask(boss, "ADMIN connections"), " waits_for=... league=cup\n");
}

static struct session *join_from(unsigned char address)
{
    struct session *session = join();
    session->player.quota = quotas_connect(&referee.quotas, &(struct client_address){{address}});
    return session;
}

/* One match keeps the league for good. Both players then leave. */
static void begin_league(struct session *founder, struct session *other, int number)
{
    bool is_guest = !referee.settings.players_path;
    assert_string_equal(
        ask(founder, format("NEW battleship league=%d %s", number, is_guest ? "name=a" : "")), "");
    ask(other, format("NEW battleship league=%d %s", number, is_guest ? "name=b" : ""));
    pass_time(SECOND);
    assert_contains(ask(founder, "RESIGN"), "OK resigned");
    session_end(founder);
    session_end(other);
}

TEST(an_address_begins_only_a_few_leagues)
{
    open_referee((struct referee_settings){0});
    struct session *stray = join_from(1);
    ask(stray, "NEW battleship league=slip name=a");
    session_end(stray);
    for (int i = 0; i < LEAGUES_A_FOUNDER; i++)
        begin_league(join_from(1), join_from(2), i);
    assert_starts(ask(join_from(1), "NEW battleship league=more name=c"), "ERR busy");
    assert_string_equal(ask(join_from(1), "NEW battleship league=0 name=c"), "");
    assert_string_equal(ask(join_from(2), "NEW battleship league=more name=c"), "");
}

TEST(an_account_begins_only_a_few_leagues_and_an_admin_any_number)
{
    open_league("many.db");
    for (int i = 0; i < LEAGUES_A_FOUNDER; i++)
        begin_league(log_in("ann"), log_in("bob"), i);
    assert_starts(ask(ann, "NEW battleship league=more"), "ERR busy");
    begin_league(log_in("bob"), log_in("ann"), LEAGUES_A_FOUNDER);
    struct session *boss = log_in("boss");
    for (int i = 0; i <= LEAGUE_LIMIT; i++)
        assert_starts(ask(boss, format("ADMIN pause %d", i)), "OK paused");
    restart();
    assert_starts(ask(cy, "NEW battleship league=more"), "ERR busy");
    assert_starts(ask(log_in("boss"), "ADMIN pause cup"), "OK paused");
    assert_string_equal(ask(log_in("boss"), "NEW battleship league=more"), "");
}

TEST(a_pause_fixes_the_rules)
{
    open_league("fixed.db");
    struct session *boss = log_in("boss");
    ask(ann, "NEW battleship league=cup size=5");
    ask(boss, "ADMIN pause cup");
    assert_starts(heard(ann), "ERR wrong-rules");
    ask(bob, "NEW battleship league=big");
    assert_starts(ask(boss, "ADMIN pause big size=12"), "OK paused");
    assert_starts(heard(bob), "ERR wrong-rules");
    ask(boss, "ADMIN pause big");
    ask(boss, "ADMIN resume cup");
    for (int run = 0; run < 2; run++) {
        assert_starts(ask(ann, "NEW battleship league=cup size=5"), "ERR wrong-rules");
        assert_contains(ask(ann, "NEW battleship league=big"), " plays size=12;");
        restart();
    }
    beat_in_cup(ann, bob);
    assert_starts(ask(log_in("boss"), "ADMIN pause cup size=5"), "ERR wrong-rules");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_meets_themselves),
        cmocka_unit_test(a_favourite_opponent_cannot_be_had_by_timing),
        cmocka_unit_test(leaving_loses_the_match_unless_one_comes_back),
        cmocka_unit_test(without_keys_a_name_does_not_open_its_match),
        cmocka_unit_test(idle_players_do_not_move_a_rating),
        cmocka_unit_test(matches_come_in_pages_with_running_ones_in_their_place),
        cmocka_unit_test(a_spectator_sees_only_what_both_players_know),
        cmocka_unit_test(a_replay_is_the_first_players_history),
        cmocka_unit_test(a_crowd_is_answered_after_the_players_and_may_leave),
        cmocka_unit_test(play_mode_follows_a_match_until_the_next_line),
        cmocka_unit_test(a_large_leagues_standings_rest_but_miss_nothing),
        cmocka_unit_test(standings_that_have_waited_are_written_one_at_a_time),
        cmocka_unit_test(a_restart_keeps_all_of_a_league),
        cmocka_unit_test(nothing_of_a_league_is_told_before_it_is_stored),
        cmocka_unit_test(the_organiser_pauses_and_closes_a_league),
        cmocka_unit_test(the_organiser_sees_and_removes_players),
        cmocka_unit_test(an_address_begins_only_a_few_leagues),
        cmocka_unit_test(an_account_begins_only_a_few_leagues_and_an_admin_any_number),
        cmocka_unit_test(a_pause_fixes_the_rules),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
