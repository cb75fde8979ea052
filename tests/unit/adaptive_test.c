#include "protocol/strategy/engine.h"
#include "tests/support/testing.h"

#include <string.h>

static struct fleet styled(const char *name, const struct rules *rules, uint64_t series, int game)
{
    struct fleet fleet = {0};
    for (int i = 0; i < FLEET_STYLE_COUNT; i++) {
        if (strcmp(fleet_styles[i].name, name) == 0)
            fleet_in_style(&fleet_styles[i], rules, series, game, 1000 * series + (uint64_t)game,
                           &fleet);
    }
    assert_int_equal(fleet_unplaced(rules, &fleet), 0);
    return fleet;
}

/* The player opens at random, and resigns. */
static struct habits taught(const char *style, const struct rules *rules, uint64_t series,
                            int games)
{
    struct habits habits;
    struct rng rng = rng_start(series, STREAM_HINTS);
    habits_start(&habits, rules);
    for (int game = 0; game < games; game++) {
        struct fleet fleet = styled(style, rules, series, game);
        uint16_t opening =
            (uint16_t)rules_square_numbered(rules, rng_below(&rng, rules_squares(rules)));
        habits_learn(&habits, &fleet, &opening, 1, NULL);
    }
    return habits;
}

/* Checks that every shot is new and on the board. */
static int shots_to_sink(const struct habits *habits, struct fleet fleet, uint64_t seed)
{
    const struct rules *rules = &habits->rules;
    uint64_t words[BOARD_WORDS];
    struct board board;
    struct knowledge knowledge;
    board_start(&board, rules, words);
    board.fleet = fleet;
    knowledge_start(&knowledge, rules);
    while (!board_is_beaten(&board)) {
        int squares[LARGEST_SALVO];
        int count = lesser(greater(rules->salvo, 1), rules_squares(rules) - knowledge.shot_count);
        adaptive_aim(habits, &knowledge, rng_start(seed, STREAM_ENEMY_SHOTS), count, squares);
        for (int i = 0; i < count; i++) {
            REQUIRE(rules_have(rules, square_location(squares[i])));
            assert_false(squares_has(&knowledge.fired, squares[i]));
            board_fire(&board, rules, squares[i]);
            knowledge_learn(&knowledge, &board);
        }
    }
    return knowledge.shot_count;
}

static int mean_shots(const char *style, const struct rules *rules, int lessons)
{
    struct habits habits = taught(style, rules, 1, lessons);
    int total = 0;
    for (int game = 20; game < 40; game++)
        total += shots_to_sink(&habits, styled(style, rules, 1, game), (uint64_t)game);
    return total / 20;
}

static struct rules random_rules(struct rng *rng)
{
    struct rules rules = {.rows = (uint8_t)(5 + rng_below(rng, 10))};
    rules.columns = (uint8_t)(5 + rng_below(rng, 10));
    rules.touch = (uint8_t)rng_below(rng, TOUCH_COUNT);
    rules.turn = (uint8_t)rng_below(rng, TURN_COUNT);
    rules.tell = (uint8_t)rng_below(rng, TELL_COUNT);
    rules.salvo = (uint8_t)(rules.turn == TURN_SALVO ? 1 + rng_below(rng, 6) : 0);
    rules.ship_count = (uint8_t)(1 + rng_below(rng, rules_squares(&rules) / 25 + 1));
    int length = 1 + rng_below(rng, lesser(greater(rules.rows, rules.columns), 6));
    for (int ship = 0; ship<rules.ship_count; ship++, length -= length> 1 && rng_below(rng, 2))
        rules.lengths[ship] = (uint8_t)length;
    return rules;
}

TEST(it_learns_each_kind_of_habit)
{
    assert_int_equal(mean_shots("same", &classic_rules, 3), 17);
    assert_in_range(mean_shots("tweaked", &classic_rules, 20), 17, 34);
    assert_in_range(mean_shots("edges", &classic_rules, 0), 45, 55);
    assert_in_range(mean_shots("edges", &classic_rules, 20), 17, 35);
    assert_in_range(mean_shots("packed", &classic_rules, 20), 17, 30);
    assert_in_range(mean_shots("switching", &classic_rules, 20), 17, 32);
}

TEST(it_learns_whatever_the_rules_tell)
{
    struct rules rules = {.rows = 9, .columns = 12, .ship_count = 4, .lengths = {4, 3, 3, 2}};
    for (; rules.tell < TELL_COUNT; rules.tell++) {
        assert_int_equal(mean_shots("same", &rules, 3), 12);
        assert_in_range(mean_shots("switching", &rules, 20), 12,
                        mean_shots("switching", &rules, 0) - 10);
    }
}

TEST(it_plays_legally_and_unpacks_alike_under_random_rules)
{
    static const char *const styles[] = {"uniform", "favourites", "tweaked", "hiding"};
    struct rng rng = rng_start(1, STREAM_HINTS);
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct rules rules = random_rules(&rng);
        if (!rules_have_layout(&rules))
            continue;
        struct habits habits = taught(styles[seed % 4], &rules, seed, (int)seed);
        struct habits copy;
        unsigned char bytes[HABITS_PACKED_LIMIT];
        assert_true(habits_unpack(&copy, &rules, bytes, habits_pack(&habits, bytes)));
        assert_memory_equal(&copy, &habits, sizeof habits);
        struct fleet fleet = {0};
        assert_true(adaptive_deploy(&habits, &fleet, &rng));
        assert_int_equal(fleet_unplaced(&rules, &fleet), 0);
        assert_int_equal(fleet_misplaced(&rules, &fleet), NO_SHIP);
        shots_to_sink(&habits, fleet, seed);
        shots_to_sink(&habits, styled(styles[seed % 4], &rules, seed, 99), seed);
    }
}

TEST(damaged_bytes_and_other_rules_are_refused)
{
    struct habits habits = taught("edges", &classic_rules, 1, 7);
    unsigned char bytes[HABITS_PACKED_LIMIT] = {0};
    size_t length = habits_pack(&habits, bytes);
    assert_int_equal(length, 178);
    for (size_t i = 0; i < length; i++) {
        assert_false(habits_unpack(&habits, &classic_rules, bytes, i));
        bytes[i] ^= 0x41U;
        assert_false(habits_unpack(&habits, &classic_rules, bytes, length));
        bytes[i] ^= 0x41U;
    }
    struct rules other = classic_rules;
    other.tell = TELL_HIT;
    assert_false(habits_unpack(&habits, &other, bytes, length));
    assert_false(habits_unpack(&habits, &classic_rules, bytes, length + 1));
    assert_int_equal(habits_games(&habits), 0);
    assert_true(habits_unpack(&habits, &classic_rules, bytes, length));
    assert_int_equal(habits_games(&habits), 7);
}

/* Data files hold bytes like these, which are of three games against one fleet. */
TEST(a_memory_from_an_earlier_release_unpacks_whole)
{
    static const unsigned char stored[] = {
        1,   3,  0,   0,  0,  86, 112, 253, 122, 55, 68,  4,  68, 4,  68,  4,  68, 4,  183, 55,
        183, 55, 100, 9,  68, 4,  193, 16,  193, 16, 218, 24, 25, 25, 151, 25, 25, 25, 25,  177,
        60,  60, 60,  25, 25, 60, 60,  60,  60,  25, 25,  60, 60, 60, 60,  25, 25, 25, 25,  25,
        25,  25, 8,   8,  23, 15, 8,   8,   23,  15, 8,   8,  23, 15, 92,  91, 58, 21};
    const struct rules rules = {.rows = 5, .columns = 6, .ship_count = 3, .lengths = {3, 2, 1}};
    const struct fleet fleet = {
        {position_at(64, ACROSS), position_at(131, ACROSS), position_at(67, ACROSS)}};
    struct habits habits;
    unsigned char bytes[HABITS_PACKED_LIMIT];
    assert_true(habits_unpack(&habits, &rules, stored, sizeof stored));
    assert_int_equal(habits_games(&habits), 3);
    assert_int_equal(shots_to_sink(&habits, fleet, 1), rules_fleet_squares(&rules));
    assert_int_equal(habits_pack(&habits, bytes), sizeof stored);
    assert_memory_equal(bytes, stored, sizeof stored);
}

TEST(an_unfinished_fleet_teaches_nothing)
{
    struct habits habits = taught("uniform", &classic_rules, 1, 2);
    habits_learn(&habits, &(struct fleet){0}, NULL, 0, NULL);
    assert_int_equal(habits_games(&habits), 2);
}

TEST(it_hides_where_the_player_searches_last)
{
    struct habits habits = taught("uniform", &classic_rules, 1, 0);
    uint16_t from_the_top[100];
    for (int i = 0; i < 100; i++)
        from_the_top[i] = (uint16_t)rules_square_numbered(&classic_rules, i);
    struct rng rng = rng_start(1, STREAM_OWN_FLEET);
    for (int game = 0; game < 30; game++) {
        struct fleet theirs = styled("uniform", &classic_rules, 1, game);
        struct fleet own = {0};
        assert_true(adaptive_deploy(&habits, &own, &rng));
        habits_learn(&habits, &theirs, from_the_top, 100, NULL);
        for (int ship = 0; ship < classic_rules.ship_count && game >= 10; ship++)
            assert_in_range(square_location(position_bow(own.positions[ship])).row, 3, 9);
    }
}

static struct observation clearest(const char *style, int games)
{
    struct habits habits = taught(style, &classic_rules, 1, games);
    struct observation found[2];
    REQUIRE(habits_notice(&habits, found) > 0);
    return found[0];
}

TEST(it_notices_clear_habits)
{
    assert_int_equal(clearest("same", 2).kind, OBSERVED_REPEATS);
    assert_int_equal(clearest("same", 6).seen, 5);
    assert_int_equal(clearest("edges", 6).kind, OBSERVED_EDGE);
    assert_int_equal(clearest("edges", 6).seen, 30);
    assert_int_equal(clearest("centre", 6).kind, OBSERVED_INLAND);
    assert_int_equal(clearest("apart", 20).kind, OBSERVED_APART);
}

TEST(it_notices_a_favourite_opening)
{
    struct habits habits = taught("uniform", &classic_rules, 1, 0);
    for (int game = 0; game < 6; game++) {
        struct fleet fleet = styled("uniform", &classic_rules, 1, game);
        habits_learn(&habits, &fleet, &(uint16_t){67}, game > 0, NULL);
    }
    struct observation found[2];
    assert_int_equal(habits_notice(&habits, found), 1);
    assert_memory_equal(found, (&(struct observation){OBSERVED_OPENING, 5, 5, 67}), sizeof *found);
}

TEST(it_seldom_sees_habits_in_random_play)
{
    int deceived = 0;
    for (uint64_t series = 0; series < 40; series++) {
        struct habits habits = taught("uniform", &classic_rules, series, 5 + (int)series);
        struct observation found[2];
        deceived += habits_notice(&habits, found) > 0;
    }
    assert_int_equal(deceived, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_learns_each_kind_of_habit),
        cmocka_unit_test(it_learns_whatever_the_rules_tell),
        cmocka_unit_test(it_plays_legally_and_unpacks_alike_under_random_rules),
        cmocka_unit_test(damaged_bytes_and_other_rules_are_refused),
        cmocka_unit_test(a_memory_from_an_earlier_release_unpacks_whole),
        cmocka_unit_test(an_unfinished_fleet_teaches_nothing),
        cmocka_unit_test(it_hides_where_the_player_searches_last),
        cmocka_unit_test(it_notices_clear_habits),
        cmocka_unit_test(it_notices_a_favourite_opening),
        cmocka_unit_test(it_seldom_sees_habits_in_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
