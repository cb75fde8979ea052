/* A league with an end, and all that its organiser can overrule, also across restarts. */
#include "tests/support/leagues.h"

#define JOIN "NEW battleship league=cup"

/* With move_time=10, this is how long an absent player is waited for. */
#define WAIT (50 * SECOND)

static struct referee_settings settings;
static struct session *ann, *bob, *cy, *boss;
static time_t today;

static time_t read_today(time_t *unused) // NOLINT(readability-non-const-parameter): as time() has
{
    (void)unused;
    return today;
}

static void start(void)
{
    open_referee(settings);
    referee.leagues.time_of_day = read_today;
    ann = log_in("ann");
    bob = log_in("bob");
    cy = log_in("cy");
    boss = log_in("boss");
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    start();
}

static void order(const char *action)
{
    assert_starts(ask(boss, format("ADMIN %s", action)), "OK ");
}

static void create(const char *terms)
{
    static char path[256];
    static int count;
    snprintf(path, sizeof path, "%s", scratch_path(format("%d.db", ++count)));
    settings = (struct referee_settings){.players_path = write_players_file(), .data_path = path};
    today = 1900000000; /* 2030-03-17T17:46:40Z */
    start();
    order(format("create cup move_time=10 %s", terms));
}

static void wait_for(micros time)
{
    for (; time > 0; time -= SECOND)
        pass_time(SECOND);
}

static void enter(struct session *session)
{
    ask(session, JOIN " wait=0");
    pass_time(0);
    assert_starts(heard(session), "ERR no-show");
}

/* Ann, bob and cy have entered, and none of them waits. Dee is in the players file too. */
static void open_cup(const char *terms)
{
    create(terms);
    enter(ann);
    enter(bob);
    enter(cy);
    order("resume cup");
}

static const char *standings(void)
{
    return ask(boss, "STANDINGS cup");
}

static void assert_row(const char *name, const char *figures)
{
    const char *row = strstr(standings(), format("name=%s ", name));
    REQUIRE(row);
    assert_starts(strstr(row, "wins="), figures);
}

/* Ann has beaten both the others, and has been told that she has finished. */
static void let_ann_finish(void)
{
    open_cup("each=1");
    beat_in_cup(ann, bob);
    beat_in_cup(ann, cy);
    wait_for(WAIT - 10 * SECOND);
    beat_in_cup(bob, cy);
    order("abort 3");
    ask(ann, JOIN);
    wait_for(10 * SECOND);
    assert_starts(heard(ann), "ERR closed you have played all your matches");
}

/* ---- The end ---- */

TEST(each_pair_meets_so_often_and_then_it_closes)
{
    open_cup("each=2");
    for (int i = 0; i < 2; i++)
        beat_in_cup(ann, bob);
    ask(ann, JOIN);
    ask(bob, JOIN);
    wait_for(WAIT - 5 * SECOND);
    assert_string_equal(heard(ann), "");
    assert_contains(ask(boss, "ADMIN connections"), "name=ann state=waiting game=- waits_for=cy ");
    restart();
    for (int i = 0; i < 2; i++) {
        beat_in_cup(ann, cy);
        beat_in_cup(cy, bob);
    }
    assert_contains(standings(), " state=open matches=6 ranked_by=points each=2 until=- left=0 ");
    ask(ann, JOIN);
    wait_for(WAIT);
    assert_starts(heard(ann), "ERR closed ");
    restart();
    assert_contains(standings(), " state=closed matches=6 ");
    assert_contains(standings(), " winner=ann\n");
}

TEST(it_closes_at_once_if_everyone_in_the_players_file_has_entered)
{
    open_cup("each=1");
    struct session *all[] = {ann, bob, cy, log_in("dee")};
    for (int i = 0; i < 4; i++) {
        for (int j = i + 1; j < 4; j++)
            beat_in_cup(all[i], all[j]);
    }
    pass_time(0);
    assert_contains(standings(), " left=0 winner=ann\n");
}

TEST(all_the_forfeits_cost_one_wait)
{
    open_cup("each=100");
    for (int i = 0; i < 100; i++)
        beat_in_cup(ann, bob);
    ask(ann, JOIN);
    ask(bob, JOIN);
    wait_for(WAIT - SECOND);
    assert_contains(standings(), " left=200 ");
    wait_for(SECOND);
    for (int i = 0; i < 5; i++)
        pass_time(0);
    assert_starts(heard(ann), "ERR closed ");
    assert_starts(heard(bob), "ERR closed ");
    restart();
    assert_row("ann", "wins=200 draws=0 losses=0 ");
    assert_row("cy", "wins=0 draws=0 losses=200 ");
    assert_contains(standings(), " state=closed matches=300 ");
    assert_contains(ask(boss, "MATCHES cup limit=1"),
                    " second=cy winner=first shots=0 reason=forfeit ");
    assert_contains(ask(boss, "WATCH 300"), " reason=forfeit ");
}

TEST(a_restart_among_the_forfeits_counts_each_once)
{
    open_cup("each=100");
    ask(ann, JOIN);
    wait_for(WAIT - SECOND);
    referee.now += SECOND;
    commands_tick(&referee);
    restart();
    assert_contains(standings(), " state=open matches=64 ");
    ask(ann, JOIN);
    wait_for(WAIT + 5 * SECOND);
    assert_row("ann", "wins=200 draws=0 losses=0 ");
    /* Bob and cy were both absent, so their own matches go to neither. */
    assert_contains(
        standings(),
        " state=closed matches=200 ranked_by=points each=100 until=- left=100 winner=ann\n");
}

TEST(a_pause_and_a_restart_each_begin_the_wait_again)
{
    open_cup("each=1");
    ask(ann, JOIN);
    wait_for(WAIT - SECOND);
    order("pause cup");
    wait_for(2 * WAIT);
    order("resume cup");
    wait_for(WAIT - SECOND);
    restart();
    ask(ann, JOIN);
    wait_for(WAIT - SECOND);
    assert_contains(standings(), " state=open matches=0 ");
}

TEST(after_a_restart_the_wait_begins_when_a_player_is_back)
{
    let_ann_finish();
    restart();
    wait_for(3 * WAIT);
    assert_contains(standings(), " state=open matches=2 ");
    enter(bob);
    wait_for(WAIT);
    assert_contains(standings(), " state=closed matches=2 ");
}

TEST(if_everyone_has_gone_the_wait_begins_when_one_is_back)
{
    open_cup("each=1");
    beat_in_cup(ann, bob);
    wait_for(3 * WAIT);
    ask(cy, JOIN);
    wait_for(WAIT - SECOND);
    assert_contains(standings(), " state=open matches=1 ");
    wait_for(SECOND);
    assert_contains(standings(), " state=closed matches=3 ");
}

static bool is_bob(struct session *session)
{
    return session == bob;
}

TEST(a_player_who_has_hung_up_in_a_wait_is_absent)
{
    open_cup("each=1");
    beat_in_cup(ann, bob);
    ask(ann, JOIN);
    ask(bob, JOIN);
    wait_for(SECOND);
    referee.transport.has_left = is_bob;
    wait_for(WAIT);
    assert_row("ann", "wins=2 draws=0 losses=0 ");
    assert_row("bob", "wins=0 draws=0 losses=1 ");
}

TEST(while_the_store_fails_nobody_forfeits_and_no_ruling_is_made)
{
    static const char *const rulings[] = {"delete cup", "abort 1", "disqualify cup cy", "close cup",
                                          "create other"};
    open_cup("each=1");
    beat_in_cup(ann, bob);
    ask(ann, JOIN);
    assert_true(referee_commit(&referee));
    REQUIRE(rename(settings.data_path, scratch_path("moved.db")) == 0);
    wait_for(2 * WAIT);
    for (size_t i = 0; i < COUNT_OF(rulings); i++)
        assert_starts(ask(boss, format("ADMIN %s", rulings[i])), "ERR storage ");
    REQUIRE(rename(scratch_path("moved.db"), settings.data_path) == 0);
    wait_for(2 * SECOND);
    restart();
    assert_contains(standings(), " state=open matches=1 ranked_by=points each=1 until=- left=2 ");
}

TEST(nobody_forfeits_while_a_match_runs_or_nobody_can_log_in)
{
    open_cup("each=1");
    pair_in_cup(ann, bob);
    ask(cy, JOIN " wait=3600");
    ask(ann, "PLACE random");
    ask(bob, "PLACE random");
    for (int cell = 0; cell < 15; cell++) {
        fire_at(ann, cell);
        fire_at(bob, cell);
        wait_for(9 * SECOND);
    }
    ask(bob, "RESIGN");
    wait_for(WAIT - SECOND);
    assert_contains(standings(), " state=open matches=1 ");
    assert_true(referee_commit(&referee));
    open_referee((struct referee_settings){.data_path = settings.data_path});
    wait_for(2 * WAIT);
    assert_contains(ask(join(), "STANDINGS cup"), " state=open matches=1 ");
}

TEST(a_player_can_enter_until_another_has_finished_or_while_it_is_paused)
{
    create("each=1");
    order("resume cup");
    beat_in_cup(ann, bob);
    beat_in_cup(ann, cy);
    wait_for(WAIT - 5 * SECOND);
    pair_in_cup(bob, cy);
    ask(ann, JOIN);
    wait_for(5 * SECOND);
    assert_starts(heard(ann), "ERR closed you have played all your matches");
    restart();
    struct session *dee = log_in("dee");
    assert_starts(ask(dee, JOIN), "ERR denied ");
    order("pause cup");
    assert_string_equal(ask(dee, JOIN), "");
    assert_contains(standings(), " left=4 ");
}

TEST(whoever_was_sent_away_is_waited_for_and_forfeits_nothing)
{
    let_ann_finish();
    order("pause cup");
    enter(log_in("dee"));
    order("resume cup");
    restart();
    struct session *dee = log_in("dee");
    ask(dee, JOIN);
    wait_for(3 * WAIT);
    assert_row("ann", "wins=2 draws=0 losses=0 ");
    assert_row("dee", "wins=2 draws=0 losses=0 ");
    assert_contains(standings(), " state=open ");
    assert_contains(ask(boss, "ADMIN connections"), " waits_for=ann ");
    ask(ann, JOIN);
    pass_time(0);
    assert_starts(heard(dee), "OK new ");
    assert_starts(ask(dee, "RESIGN"), "OK resigned ");
    wait_for(WAIT);
    assert_contains(standings(), " left=1 winner=ann\n");
}

TEST(an_absent_latecomer_forfeits_also_to_those_who_were_sent_away)
{
    let_ann_finish();
    order("pause cup");
    enter(log_in("dee"));
    order("resume cup");
    wait_for(WAIT);
    assert_row("ann", "wins=3 draws=0 losses=0 ");
    assert_contains(standings(), " state=closed ");
}

TEST(a_league_that_is_opened_again_waits_for_its_players)
{
    open_cup("each=1");
    beat_in_cup(ann, bob);
    order("close cup");
    order("resume cup");
    ask(cy, JOIN);
    wait_for(3 * WAIT);
    assert_contains(standings(), " state=open matches=1 ");
    ask(ann, JOIN);
    pass_time(0);
    assert_starts(heard(cy), "OK new ");
}

TEST(it_does_not_close_on_two_who_have_only_just_missed_each_other)
{
    open_cup("each=1");
    order("disqualify cup cy");
    ask(ann, JOIN " wait=45");
    wait_for(WAIT - 2 * SECOND);
    assert_starts(heard(ann), "ERR no-show ");
    ask(bob, JOIN);
    wait_for(4 * SECOND);
    ask(ann, JOIN);
    pass_time(0);
    assert_starts(heard(bob), "OK new ");
}

TEST(a_pause_lifts_a_closing_time_that_has_passed)
{
    open_cup("each=1 until=86400s");
    today += 86400;
    wait_for(SECOND);
    assert_contains(standings(), " state=closed ");
    order("pause cup");
    wait_for(SECOND);
    assert_contains(standings(), " state=paused matches=0 ranked_by=points each=1 until=- ");
}

TEST(the_clock_is_the_leagues_own_even_after_a_restart)
{
    open_cup("");
    pair_in_cup(ann, bob);
    restart();
    wait_for(WAIT - SECOND);
    assert_contains(ask(boss, "MATCHES cup"), " state=playing ");
    wait_for(SECOND);
    assert_contains(ask(boss, "MATCHES cup"), " reason=timeout ");
}

TEST(at_its_time_it_closes_and_a_running_match_still_counts)
{
    open_cup("each=5 until=90m");
    pair_in_cup(ann, bob);
    restart();
    ask(cy, JOIN);
    today += 90 * 60 - 1;
    wait_for(SECOND);
    assert_string_equal(heard(cy), "");
    today++;
    wait_for(SECOND);
    assert_starts(heard(cy), "ERR closed ");
    assert_contains(standings(), " until=2030-03-17T19:16:40Z left=15 winner=-\n");
    ask(ann, "RESIGN");
    assert_contains(standings(), " left=14 winner=bob\n");
    order("resume cup");
    wait_for(SECOND);
    assert_contains(standings(), " state=open matches=1 ranked_by=points each=5 until=- ");
}

TEST(a_time_is_in_utc_or_a_span)
{
    static const char *const wrong[] = {"2031-02-30T10:00Z",
                                        "2031-02-03T10:00",
                                        "18:00",
                                        "90",
                                        "m",
                                        "-5m",
                                        "0s",
                                        "2031-02-03T24:00Z",
                                        "2031-02-03T10:00+01:00",
                                        "99999999999d",
                                        "2030-03-17T17:46Z",
                                        ""};
    create("");
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_starts(ask(boss, format("ADMIN create cup until=%s", wrong[i])), "ERR syntax ");
    assert_contains(ask(boss, "ADMIN create cup until=2031-02-03t10:00:07z"),
                    " until=2031-02-03T10:00:07Z ");
    assert_contains(ask(boss, "ADMIN create cup until=2d"), " until=2030-03-19T17:46:40Z ");
}

/* ---- Overruling ---- */

TEST(disqualifying_takes_the_matches_out_and_can_be_undone)
{
    open_cup("each=2");
    beat_in_cup(cy, ann);
    beat_in_cup(ann, bob);
    pair_in_cup(cy, bob);
    assert_starts(ask(boss, "ADMIN disqualify cup dee"), "ERR unknown-id ");
    order("disqualify cup cy");
    assert_contains(ask(bob, "STATUS"), " reason=aborted ");
    restart();
    assert_starts(ask(cy, JOIN), "ERR denied ");
    assert_row("ann", "wins=1 draws=0 losses=0 points=1 mark=-");
    assert_row("cy", "wins=0 draws=0 losses=0 points=0 mark=disqualified");
    assert_contains(standings(), " matches=1 ranked_by=points each=2 until=- left=1 ");
    assert_lacks(ask(boss, "MATCHES cup name=cy"), "counts=yes");
    assert_lacks(ask(boss, "STANDINGS cup name=ann"), "cy");
    order("reinstate cup cy");
    restart();
    assert_row("cy", "wins=1 draws=0 losses=0 points=1 mark=-");
    ask(cy, JOIN);
    order("disqualify league=cup name=cy");
    assert_starts(heard(cy), "ERR denied ");
}

TEST(a_barred_player_neither_wins_nor_holds_the_league_open)
{
    open_cup("each=2");
    beat_in_cup(cy, ann);
    beat_in_cup(cy, bob);
    beat_in_cup(ann, bob);
    pair_in_cup(cy, bob);
    order("close cup");
    order("bar cy");
    assert_contains(standings(), " winner=ann\n");
    assert_true(referee_commit(&referee));
    open_referee(settings);
    boss = log_in("boss");
    assert_row("cy", "wins=0 draws=0 losses=0 points=0 mark=disqualified");
    order("unbar cy");
    assert_contains(standings(), " winner=cy\n");
}

TEST(an_aborted_match_is_played_again_even_if_it_had_ended)
{
    open_cup("each=1");
    struct session *spectator = join();
    pair_in_cup(ann, bob);
    ask(spectator, "WATCH 1");
    order("abort match=1");
    pass_time(0);
    assert_contains(heard(spectator), " winner=- shots=0 reason=aborted ");
    beat_in_cup(ann, bob);
    order("abort 2");
    order("abort 2");
    assert_starts(ask(boss, "ADMIN abort 3"), "ERR unknown-id ");
    beat_in_cup(bob, ann);
    for (int i = 0; i < 2; i++, restart()) {
        assert_row("ann", "wins=0 draws=0 losses=1 ");
        assert_contains(ask(boss, "WATCH 2"), " winner=- shots=0 reason=aborted ");
        assert_contains(ask(boss, "MATCHES cup before=3 limit=1"), " counts=no\n");
    }
}

TEST(a_match_that_was_played_out_can_be_aborted_and_still_watched)
{
    open_cup("each=1");
    pair_in_cup(ann, bob);
    ask(ann, "PLACE random");
    ask(bob, "PLACE random");
    for (int hit = -1, miss = -1; (hit = next_ship_cell(ann, SECOND_SIDE, hit)) >= 0;) {
        fire_at(ann, hit);
        fire_at(bob, miss = next_water_cell(bob, FIRST_SIDE, miss));
    }
    assert_row("ann", "wins=1 ");
    order("abort 1");
    restart();
    assert_row("ann", "wins=0 ");
    assert_contains(ask(boss, "WATCH 1"), " winner=- shots=17 reason=aborted league=cup count=17");
}

TEST(a_closed_league_has_the_winner_of_the_matches_that_count)
{
    open_cup("each=1");
    beat_in_cup(ann, bob);
    beat_in_cup(ann, cy);
    beat_in_cup(bob, cy);
    order("close cup");
    order("abort 1");
    assert_contains(standings(), " left=1 winner=ann,bob\n");
    order("resume cup");
    assert_contains(standings(), " left=1 winner=-\n");
    beat_in_cup(bob, ann);
    wait_for(WAIT);
    assert_contains(standings(), " left=0 winner=bob\n");
}

static void assert_cup_is_empty(void)
{
    assert_starts(standings(), "OK standings count=0 ");
    assert_starts(ask(boss, "MATCHES cup"), "OK matches count=0 ");
    assert_starts(ask(boss, "MATCHES cup name=ann"), "OK matches count=0 ");
    assert_starts(ask(boss, "WATCH 1"), "ERR unknown-id ");
}

TEST(a_deleted_league_leaves_nothing_to_the_next_of_its_name)
{
    open_cup("each=3");
    struct session *spectator = join();
    beat_in_cup(ann, bob);
    pair_in_cup(ann, bob);
    ask(cy, JOIN);
    ask(spectator, "WATCH 2");
    assert_starts(ask(boss, "ADMIN create cup"), "ERR busy ");
    order("delete cup");
    pass_time(0);
    assert_starts(heard(cy), "ERR closed ");
    assert_starts(heard(spectator), "ERR unknown-id ");
    assert_starts(ask(ann, JOIN), "ERR closed ");
    assert_cup_is_empty();
    restart();
    assert_cup_is_empty();
    assert_starts(ask(boss, "LEAGUES"), "OK leagues count=0");
    beat_in_cup(bob, ann);
    wait_for(2 * SECOND);
    assert_starts(ask(boss, "MATCHES cup"), "ROW match=3 ");
    assert_contains(standings(), " matches=1 ranked_by=rating ");
}

TEST(a_players_matches_come_in_pages)
{
    open_cup("");
    beat_in_cup(ann, bob);
    beat_in_cup(bob, cy);
    beat_in_cup(cy, ann);
    pair_in_cup(bob, cy);
    assert_starts(ask(boss, "MATCHES cup name=ann limit=1"), "ROW match=3 ");
    assert_contains(ask(boss, "MATCHES cup name=ann limit=1"), " next=3\n");
    assert_starts(ask(boss, "MATCHES cup name=ann before=3"), "ROW match=1 ");
    assert_starts(ask(boss, "MATCHES cup name=bob"), "ROW match=4 state=playing ");
}

TEST(reloading_answers_with_the_fault_or_ends_the_admins_own_session)
{
    create("");
    write_file(settings.players_path, "boss boss-key admin\nsecret\n");
    assert_starts(ask(boss, "ADMIN reload"),
                  "ERR bad-config line 2 of the players file: the key is missing");
    write_file(settings.players_path, "boss new-key admin\n");
    assert_string_equal(ask(boss, "ADMIN reload"),
                        "ERR kicked your key is no longer valid; ask the organiser\n");
}

/* ---- People ---- */

TEST(a_person_waits_until_a_round_robin_answers)
{
    create("");
    ask(ann, "MODE play");
    ask(bob, "MODE human");
    ask(cy, "MODE human");
    assert_contains(ask(ann, JOIN), "Waiting up to 300 seconds ");
    order("create cup each=1");
    assert_contains(ask(bob, JOIN), "Waiting for an opponent in league cup, which is paused.");
    assert_contains(ask(cy, JOIN " wait=300"), "Waiting up to 300 seconds ");
    pass_time(7200 * SECOND);
    assert_string_equal(heard(ann), "");
    assert_string_equal(heard(bob), "");
    assert_contains(heard(cy), "ERR no-show ");
    order("resume cup");
    pass_time(0);
    ask(bob, "RESIGN");
    ask(ann, "again");
    wait_for(601 * SECOND);
    assert_contains(heard(ann), "STANDINGS league=cup has");
    assert_row("ann", "wins=2 draws=0 losses=0 ");
}

TEST(a_persons_wait_has_its_limit_again_once_the_league_is_no_round_robin)
{
    create("each=1");
    ask(ann, "MODE human");
    ask(ann, JOIN);
    order("create cup");
    pass_time(301 * SECOND);
    assert_contains(heard(ann), "ERR no-show ");
}

TEST(in_play_mode_asking_again_after_a_restart_goes_on_with_the_match)
{
    open_cup("each=1");
    pair_in_cup(ann, bob);
    restart();
    ask(ann, "MODE play");
    assert_contains(ask(ann, "new battleship league=cup"), "Your match against bob is still on.");
    assert_contains(ask(ann, "again"), "Your match against bob is still on.");
    assert_contains(ask(ann, "new battleship league=other"), "a new one would resign it");
    assert_contains(ask(boss, "MATCHES cup"), "match=1 state=playing ");
}

TEST(play_mode_says_how_many_matches_are_left_also_after_an_abort)
{
    open_cup("each=1");
    pair_in_cup(ann, bob);
    ask(ann, "MODE play");
    order("abort 1");
    assert_contains(heard(ann), "You have 2 matches left. Type again, or you may forfeit them.");
    ask(ann, "again");
    ask(bob, JOIN);
    pass_time(SECOND);
    assert_contains(ask(ann, "resign"), "You have 1 match left. ");
    order("abort 2");
    pass_time(0);
    const char *news = heard(ann);
    assert_contains(news, "The organiser has aborted your last match");
    assert_contains(news, "You have 2 matches left. ");
    order("close cup");
    assert_lacks(ask(ann, "status"), "forfeit");
}

/* ---- All of it at random ---- */

static void say_at_random(struct rng *rng, struct session *session)
{
    static const char *const lines[] = {JOIN,
                                        JOIN,
                                        JOIN,
                                        "NEW battleship league=cup wait=1",
                                        "RESIGN",
                                        "RESIGN",
                                        "RESUME",
                                        "PLACE random",
                                        "FIRE A1",
                                        "MODE play",
                                        "STANDINGS cup",
                                        "MATCHES cup"};
    if (session_is_waiting(session) || session->ended)
        return;
    if (rng_below(rng, 16) == 0)
        ask(session, format("WATCH %d", (int)referee.leagues.last_number));
    else
        ask(session, lines[rng_below(rng, COUNT_OF(lines))]);
}

static void rule_at_random(struct rng *rng)
{
    static const char *const actions[] = {
        "resume cup",       "resume cup", "resume cup",
        "pause cup",        "close cup",  "disqualify cup cy",
        "reinstate cup cy", "delete cup", "create cup each=2 move_time=2",
        "connections",      "games"};
    if (rng_below(rng, 4) == 0)
        ask(boss, format("ADMIN abort %d", (int)referee.leagues.last_number - rng_below(rng, 2)));
    else
        ask(boss, format("ADMIN %s", actions[rng_below(rng, COUNT_OF(actions))]));
}

TEST(whatever_happens_a_restart_finds_the_same_standings)
{
    struct rng rng = rng_start(1, STREAM_ROBOTS);
    create("each=2");
    for (int round = 0; round < 40; round++) {
        for (int step = 0; step < 150; step++) {
            say_at_random(&rng, (struct session *[]){ann, bob, cy}[rng_below(&rng, 3)]);
            if (rng_below(&rng, 10) == 0)
                rule_at_random(&rng);
            pass_time((micros)rng_below(&rng, 3) * SECOND);
            assert_true(referee_commit(&referee));
        }
        char before[1024];
        ask(boss, "ADMIN pause cup");
        snprintf(before, sizeof before, "%s", standings());
        restart();
        assert_string_equal(standings(), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_meets_so_often_and_then_it_closes),
        cmocka_unit_test(it_closes_at_once_if_everyone_in_the_players_file_has_entered),
        cmocka_unit_test(all_the_forfeits_cost_one_wait),
        cmocka_unit_test(a_restart_among_the_forfeits_counts_each_once),
        cmocka_unit_test(a_pause_and_a_restart_each_begin_the_wait_again),
        cmocka_unit_test(after_a_restart_the_wait_begins_when_a_player_is_back),
        cmocka_unit_test(if_everyone_has_gone_the_wait_begins_when_one_is_back),
        cmocka_unit_test(a_player_who_has_hung_up_in_a_wait_is_absent),
        cmocka_unit_test(while_the_store_fails_nobody_forfeits_and_no_ruling_is_made),
        cmocka_unit_test(nobody_forfeits_while_a_match_runs_or_nobody_can_log_in),
        cmocka_unit_test(a_player_can_enter_until_another_has_finished_or_while_it_is_paused),
        cmocka_unit_test(whoever_was_sent_away_is_waited_for_and_forfeits_nothing),
        cmocka_unit_test(an_absent_latecomer_forfeits_also_to_those_who_were_sent_away),
        cmocka_unit_test(a_league_that_is_opened_again_waits_for_its_players),
        cmocka_unit_test(it_does_not_close_on_two_who_have_only_just_missed_each_other),
        cmocka_unit_test(a_pause_lifts_a_closing_time_that_has_passed),
        cmocka_unit_test(the_clock_is_the_leagues_own_even_after_a_restart),
        cmocka_unit_test(at_its_time_it_closes_and_a_running_match_still_counts),
        cmocka_unit_test(a_time_is_in_utc_or_a_span),
        cmocka_unit_test(disqualifying_takes_the_matches_out_and_can_be_undone),
        cmocka_unit_test(a_barred_player_neither_wins_nor_holds_the_league_open),
        cmocka_unit_test(an_aborted_match_is_played_again_even_if_it_had_ended),
        cmocka_unit_test(a_match_that_was_played_out_can_be_aborted_and_still_watched),
        cmocka_unit_test(a_deleted_league_leaves_nothing_to_the_next_of_its_name),
        cmocka_unit_test(a_players_matches_come_in_pages),
        cmocka_unit_test(reloading_answers_with_the_fault_or_ends_the_admins_own_session),
        cmocka_unit_test(a_person_waits_until_a_round_robin_answers),
        cmocka_unit_test(a_persons_wait_has_its_limit_again_once_the_league_is_no_round_robin),
        cmocka_unit_test(in_play_mode_asking_again_after_a_restart_goes_on_with_the_match),
        cmocka_unit_test(play_mode_says_how_many_matches_are_left_also_after_an_abort),
        cmocka_unit_test(a_closed_league_has_the_winner_of_the_matches_that_count),
        cmocka_unit_test(whatever_happens_a_restart_finds_the_same_standings),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
