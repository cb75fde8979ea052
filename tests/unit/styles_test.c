#include "protocol/strategy/strategy.h"
#include "tests/support/testing.h"

#include <string.h>

static struct fleet styled(const char *name, uint64_t series, int game)
{
    struct fleet fleet = {0};
    for (int i = 0; i < FLEET_STYLE_COUNT; i++) {
        if (strcmp(fleet_styles[i].name, name) == 0)
            fleet_in_style(&fleet_styles[i], &classic_rules, series, game,
                           100 * series + (uint64_t)game, &fleet);
    }
    assert_int_equal(fleet_unplaced(&classic_rules, &fleet), 0);
    return fleet;
}

/* Adds the fleet's squares on the rim, one step in, and further in. */
static void count_rings(struct fleet fleet, int rings[3])
{
    for (int index = 0; index < 100; index++) {
        int row = index / 10;
        int column = index % 10;
        int ring = row % 9 == 0 || column % 9 == 0 ? 0 : row % 7 == 1 || column % 7 == 1 ? 1 : 2;
        rings[ring] += fleet_ship_at(&classic_rules, &fleet,
                                     rules_square_numbered(&classic_rules, index)) != NO_SHIP;
    }
}

TEST(uniform_is_the_fleet_of_practice)
{
    struct fleet expected = {0};
    struct rng rng = rng_start(307, STREAM_ENEMY_FLEET);
    assert_true(fleet_complete(&classic_rules, &expected, &rng));
    struct fleet fleet = styled("uniform", 3, 7);
    assert_memory_equal(&fleet, &expected, sizeof fleet);
}

TEST(the_same_fleet_lasts_for_one_series)
{
    struct fleet fleets[] = {styled("same", 1, 0), styled("same", 1, 9), styled("same", 2, 0)};
    assert_memory_equal(&fleets[0], &fleets[1], sizeof *fleets);
    assert_memory_not_equal(&fleets[0], &fleets[2], sizeof *fleets);
}

TEST(switching_changes_every_five_games)
{
    for (int game = 0; game < 20; game++) {
        int rings[3] = {0};
        count_rings(styled("switching", 1, game), rings);
        assert_int_equal(rings[game % 10 < 5 ? 0 : 2], 17);
    }
}

TEST(human_fleets_lean_to_the_rim_as_people_do)
{
    int rings[3] = {0};
    for (int game = 0; game < 10000; game++)
        count_rings(styled("human", 1, game), rings);
    assert_in_range(rings[0] / 36, 1860, 1900);
    assert_in_range(rings[1] / 28, 1660, 1700);
    assert_in_range(rings[2] / 36, 1520, 1560);
}

TEST(every_style_is_legal_under_other_rules)
{
    static const struct rules others[] = {
        {.rows = 26, .columns = 20, .touch = TOUCH_NO, .ship_count = 4, .lengths = {9, 4, 1, 1}},
        {.rows = 5, .columns = 14, .ship_count = 2, .lengths = {7, 2}},
    };
    for (int i = 0; i < 2 * FLEET_STYLE_COUNT * 10; i++) {
        const struct rules *rules = &others[i % 2];
        struct fleet fleet;
        assert_true(fleet_in_style(&fleet_styles[i / 20], rules, 1, i / 2, (uint64_t)i, &fleet));
        assert_int_equal(fleet_unplaced(rules, &fleet), 0);
        assert_int_equal(fleet_misplaced(rules, &fleet), NO_SHIP);
    }
}

TEST(a_style_with_no_room_says_so)
{
    struct rules tight = {.rows = 5, .columns = 5, .ship_count = 1, .lengths = {5}};
    struct fleet fleet;
    assert_string_equal(fleet_styles[5].name, "centre");
    assert_false(fleet_in_style(&fleet_styles[5], &tight, 1, 0, 1, &fleet));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_is_the_fleet_of_practice),
        cmocka_unit_test(the_same_fleet_lasts_for_one_series),
        cmocka_unit_test(switching_changes_every_five_games),
        cmocka_unit_test(human_fleets_lean_to_the_rim_as_people_do),
        cmocka_unit_test(every_style_is_legal_under_other_rules),
        cmocka_unit_test(a_style_with_no_room_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
