/* Who meets whom in a league, over thousands of matches. */
#include "tests/support/sessions.h"

enum { MOST_BOTS = 40 };

struct bot {
    struct session *session;
    micros ends_at; /* its match, or NEVER */
    int games;
};

static struct bot bots[MOST_BOTS];
static int bot_count;
static micros time_in_play;

static void ask_again(int bot)
{
    bots[bot].ends_at = NEVER;
    assert_string_equal(
        ask(bots[bot].session, format("NEW battleship league=cup name=%d wait=3600", bot)), "");
}

static void add_bots(int count)
{
    for (; count > 0; count--) {
        bots[bot_count] = (struct bot){join(), NEVER, 0};
        ask_again(bot_count++);
    }
}

static void start_league(int count)
{
    open_referee((struct referee_settings){.move_time = 3600 * SECOND});
    bot_count = 0;
    time_in_play = 0;
    add_bots(count);
}

static struct league *cup(void)
{
    return leagues_find(&referee.leagues, &(struct name){"cup"});
}

/* A match takes ten steps, give or take `spread`; one of bot `slow` takes a hundred times that. */
static void note_starts(micros step, int spread, int slow, struct rng *rng)
{
    for (int i = 0; i < bot_count; i++) {
        const char *reply = heard(bots[i].session);
        if (reply[0] == '\0')
            continue;
        int other = (int)strtol(value_in(reply, "against"), NULL, 10);
        assert_int_not_equal(other, i);
        micros length = step * (10 - spread + rng_below(rng, 2 * spread + 1));
        bots[i].games++;
        if (i < other)
            bots[i].ends_at = bots[other].ends_at =
                referee.now + (i == slow || other == slow ? 100 * length : length);
    }
}

static void play(uint64_t matches, micros step, int spread, int slow)
{
    struct rng rng = rng_start(matches, 1);
    while (cup()->finished < matches) {
        pass_time(step);
        note_starts(step, spread, slow, &rng);
        for (int i = 0; i < bot_count; i++) {
            time_in_play += bots[i].ends_at != NEVER ? step : 0;
            if (bots[i].ends_at > referee.now)
                continue;
            ask(bots[i].session, "RESIGN");
            ask_again(i);
            pass_time(0);
        }
    }
}

static double busy_share(void)
{
    return (double)time_in_play / (double)(referee.now - SECOND) / bot_count;
}

static uint32_t meetings_of(int one, int other)
{
    return (cup()->entrants[one]->half_points[other] + cup()->entrants[other]->half_points[one]) /
           2;
}

static void assert_meetings_within(uint32_t least, uint32_t most)
{
    for (int one = 0; one < bot_count; one++) {
        for (int other = one + 1; other < bot_count; other++)
            assert_in_range(meetings_of(one, other), least, most);
    }
}

TEST(eight_equal_bots_meet_each_other_equally_often)
{
    const micros steps[] = {MILLISECOND / 10, 20 * MILLISECOND, SECOND};
    for (int spread = 0; spread <= 6; spread += 3) {
        start_league(8);
        play(2800, steps[spread / 3], spread, -1);
        assert_meetings_within(95, 105);
        REQUIRE(busy_share() > 0.85);
    }
}

TEST(so_do_fields_of_other_sizes)
{
    const int sizes[] = {2, 3, 4, 5, 13, 30};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        start_league(sizes[i]);
        play((uint64_t)(20 * sizes[i] * (sizes[i] - 1) / 2), MILLISECOND, 3, -1);
        assert_meetings_within(15, 23);
    }
}

TEST(a_slow_bot_holds_up_only_its_own_matches)
{
    const micros steps[] = {MILLISECOND, 10 * MILLISECOND};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        start_league(8);
        play(2800, steps[i], 3, 0);
        assert_in_range((int)(100 * busy_share()), 70, 100);
        REQUIRE(bots[0].games >= 10);
    }
}

TEST(nor_does_one_that_is_gone_or_comes_late)
{
    start_league(8);
    play(500, 10 * MILLISECOND, 3, -1);
    session_end(bots[--bot_count].session);
    bots[bot_count] = (struct bot){join(), NEVER, 0};
    ask(bots[bot_count].session, "NEW battleship league=other name=7");
    int before = bots[0].games;
    micros began = referee.now;
    play(1000, 10 * MILLISECOND, 3, -1);
    REQUIRE(referee.now - began < 30 * SECOND && bots[0].games > before);
    add_bots(3);
    began = referee.now;
    play(1500, 10 * MILLISECOND, 3, -1);
    REQUIRE(referee.now - began < 25 * SECOND && bots[9].games > 80);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_equal_bots_meet_each_other_equally_often),
        cmocka_unit_test(so_do_fields_of_other_sizes),
        cmocka_unit_test(a_slow_bot_holds_up_only_its_own_matches),
        cmocka_unit_test(nor_does_one_that_is_gone_or_comes_late),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
