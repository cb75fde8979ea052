/* Random fleets are legal and uniform. Brute force on small boards is the reference. */
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/battleship/layout_space.h"
#include "tests/support/layout_rules.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 1000, AMPLE_WORK = 100000000, DRAWS_FOR_EACH = 6 };

/* All the layouts of a board, found by brute force. Ships of equal length are kept in the order of
 * their positions, so that swapping them makes no new layout. All layouts are counted, but only the
 * first MOST_LISTED are stored. */
struct census {
    int count;
    struct fleet fleets[MOST_LISTED];
};

static bool is_in_order(const struct rules *rules, const struct fleet *fleet, int ship,
                        unsigned unplaced)
{
    return ship == 0 || !(unplaced & ship_bit(ship - 1)) ||
           rules->lengths[ship - 1] != rules->lengths[ship] ||
           fleet->positions[ship - 1].bits < fleet->positions[ship].bits;
}

static void take_census(const struct rules *rules, struct fleet fleet, unsigned unplaced,
                        struct census *census)
{
    unsigned left = fleet_unplaced(rules, &fleet);
    if (!left) {
        if (census->count++ < MOST_LISTED)
            census->fleets[census->count - 1] = fleet;
        return;
    }
    int ship = __builtin_ctz(left);
    for (int number = 0; number < position_count(rules, ship); number++) {
        fleet.positions[ship] = position_numbered(rules, ship, number);
        if (is_in_order(rules, &fleet, ship, unplaced) &&
            fleet_obstacle(rules, &fleet, ship, fleet.positions[ship]) == NO_SHIP)
            take_census(rules, fleet, unplaced, census);
    }
}

static struct census census_of(const struct rules *rules, struct fleet given)
{
    struct census census = {0};
    take_census(rules, given, fleet_unplaced(rules, &given), &census);
    return census;
}

/* Sorts the ships of equal length, and returns the number that the layout has in the census. */
static int number_in(const struct census *census, const struct rules *rules, struct fleet fleet,
                     unsigned unplaced)
{
    for (int ship = 1; ship < rules->ship_count; ship++) {
        for (int at = ship; !is_in_order(rules, &fleet, at, unplaced); at--) {
            struct position earlier = fleet.positions[at - 1];
            fleet.positions[at - 1] = fleet.positions[at];
            fleet.positions[at] = earlier;
        }
    }
    for (int number = 0; number < census->count; number++) {
        if (memcmp(&census->fleets[number], &fleet, sizeof fleet) == 0)
            return number;
    }
    FAIL("that layout is not legal");
}

typedef void method(const struct rules *rules, struct fleet *fleet, struct dice *dice);

static void check_uniform(const char *options, struct fleet given, method *lay_out)
{
    struct rules rules = layout_rules_from(options);
    struct census census = census_of(&rules, given);
    assert_in_range(census.count, 20, MOST_LISTED);
    int counts[MOST_LISTED] = {0};
    struct dice dice = {1};
    for (int i = 0; i < census.count * DRAWS_FOR_EACH; i++) {
        struct fleet fleet = given;
        lay_out(&rules, &fleet, &dice);
        counts[number_in(&census, &rules, fleet, fleet_unplaced(&rules, &given))]++;
    }
    double chi_squared = 0;
    for (int number = 0; number < census.count; number++)
        chi_squared += pow(counts[number] - DRAWS_FOR_EACH, 2) / DRAWS_FOR_EACH;
    if (chi_squared > census.count + 4 * sqrt(2 * census.count))
        FAIL("%s: chi squared is %.0f for %d layouts", options, chi_squared, census.count);
}

static void check_method(method *lay_out)
{
    const struct fleet empty = {0};
    check_uniform("size=5 fleet=5,5,5,4,4", empty, lay_out);
    check_uniform("size=5 fleet=4,4,3,2 touch=corners", empty, lay_out);
    check_uniform("size=6x5 fleet=6,4,3,1 touch=no", empty, lay_out);
    check_uniform("size=5 fleet=3,3,2,2 touch=no", (struct fleet){{position_at(0, DOWN)}}, lay_out);
}

static void by_restarts(const struct rules *rules, struct fleet *fleet, struct dice *dice)
{
    struct layout layout;
    layout_start(&layout, rules, fleet);
    REQUIRE(layout_by_restarts(&layout, dice, AMPLE_WORK));
    layout_finish(&layout, fleet);
}

static void by_chain(const struct rules *rules, struct fleet *fleet, struct dice *dice)
{
    struct layout layout;
    layout_start(&layout, rules, fleet);
    REQUIRE(layout_by_search(&layout));
    layout_mix(&layout, dice);
    layout_finish(&layout, fleet);
}

static void by_any_method(const struct rules *rules, struct fleet *fleet, struct dice *dice)
{
    struct rng rng = rng_start(dice_next(dice), STREAM_OWN_FLEET);
    REQUIRE(fleet_complete(rules, fleet, &rng));
}

TEST(restarts_are_uniform)
{
    check_method(by_restarts);
}

TEST(the_chain_forgets_its_start)
{
    check_method(by_chain);
}

TEST(fleets_are_uniform)
{
    check_method(by_any_method);
}

TEST(ships_of_one_length_take_any_order)
{
    struct rules rules = layout_rules_from("size=5 fleet=5,5,5,5,5");
    struct dice dice = {1};
    int bows[SQUARE_LIMIT] = {0};
    for (int i = 0; i < 1000; i++) {
        struct fleet fleet = {0};
        by_any_method(&rules, &fleet, &dice);
        bows[position_bow(fleet.positions[0])]++;
    }
    for (int line = 1; line < rules.rows; line++) {
        assert_in_range(bows[line], 65, 135);
        assert_in_range(bows[square_at((struct location){line, 0})], 65, 135);
    }
}

TEST(listing_counts_as_brute_force_does)
{
    static const char *const boards[] = {"size=5 fleet=4,3,3,1", "size=7x5 fleet=6,6,2,2",
                                         "size=5x6 fleet=5,5,5,5", "size=26x5 fleet=26,25,4",
                                         "size=5x26 fleet=26,24,1"};
    struct dice dice = {1};
    for (size_t i = 0; i < sizeof boards / sizeof *boards * TOUCH_COUNT * 2; i++) {
        struct rules rules = layout_rules_from(boards[i / 2 / TOUCH_COUNT]);
        rules.touch = (uint8_t)(i / 2 % TOUCH_COUNT);
        struct fleet given = {0};
        if (i % 2)
            given.positions[0] = position_numbered(&rules, 0, 3);
        struct layout layout;
        layout_start(&layout, &rules, &given);
        int count = census_of(&rules, given).count;
        assert_int_equal(layout_by_listing(&layout, &dice, AMPLE_WORK), count);
        assert_int_equal(layout_by_search(&layout), count > 0);
    }
}

/* Completes the fleet and checks the result: it must be legal, and a failure must change nothing.
 */
static bool check_completion(const struct rules *rules, struct fleet *fleet, int seed)
{
    const struct fleet given = *fleet;
    struct rng rng = rng_start((uint64_t)seed, STREAM_OWN_FLEET);
    bool found = fleet_complete(rules, fleet, &rng);
    assert_int_equal(rng.drawn > 0, found);
    assert_int_equal(fleet_unplaced(rules, fleet), found ? 0 : fleet_unplaced(rules, &given));
    assert_int_equal(fleet_misplaced(rules, fleet), NO_SHIP);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (position_heading(given.positions[ship]) != UNPLACED)
            assert_int_equal(fleet->positions[ship].bits, given.positions[ship].bits);
        else if (rules->lengths[ship] == 1)
            assert_int_not_equal(position_heading(fleet->positions[ship]), DOWN);
    }
    return found;
}

TEST(any_rules_give_legal_fleets)
{
    struct dice dice = {2};
    for (int seed = 0; seed < 600; seed++) {
        struct rules rules =
            seed % 2 ? layout_rules_at_random(&dice) : layout_rules_that_fit(&dice);
        struct fleet fleet = {0};
        REQUIRE(check_completion(&rules, &fleet, seed) || !rules_have_layout(&rules));
        for (int ship = 0; ship < rules.ship_count; ship++) {
            if (dice_below(&dice, 3))
                fleet.positions[ship] = (struct position){0};
        }
        check_completion(&rules, &fleet, seed + 1);
    }
}

static void check_fit(const char *options, bool fits)
{
    struct rules rules = layout_rules_from(options);
    if (rules_have_layout(&rules) != fits)
        FAIL("%s is judged wrongly", options);
    for (int seed = 0; seed < 10; seed++)
        assert_int_equal(check_completion(&rules, &(struct fleet){0}, seed), fits);
}

#define THIRTEEN_LONGEST "26,26,26,26,26,26,26,26,26,26,26,26,26"

TEST(tight_fleets_fit)
{
    check_fit("german", true);
    check_fit("russian size=7", true);
    check_fit("size=5 fleet=5,5,5 touch=no", true);
    check_fit("size=5 fleet=5,5,5,5,5", true);
    check_fit("size=5 fleet=1,1,1,1,1,1,1,1,1 touch=no", true);
    check_fit("size=5 fleet=1,1,1,1,1,1,1,1,1,1,1,1,1 touch=corners", true);
    check_fit("size=5x26 fleet=26,26,26 touch=no", true);
    check_fit("size=26 touch=no fleet=" THIRTEEN_LONGEST, true);
}

TEST(impossible_fleets_do_not)
{
    check_fit("size=5 fleet=6", false);
    check_fit("russian size=6", false);
    check_fit("size=5 fleet=5,5,5,5,5,1", false);
    check_fit("size=5 fleet=5,5,5,1 touch=corners", false);
    check_fit("size=26 touch=no fleet=1," THIRTEEN_LONGEST, false);
}

TEST(placed_ships_can_leave_no_room)
{
    struct rules rules = layout_rules_from("size=5 fleet=5,5,5 touch=no");
    assert_false(check_completion(&rules, &(struct fleet){{position_at(1, DOWN)}}, 1));
    assert_true(check_completion(&rules, &(struct fleet){{position_at(2, DOWN)}}, 1));
}

/* Draws one classic fleet by the recipe under "Seeds" in the protocol's manual. */
static bool try_classic_fleet(struct fleet *fleet, struct rng *rng)
{
    *fleet = (struct fleet){0};
    for (int ship = 0; ship < classic_rules.ship_count; ship++) {
        int starts = 11 - classic_rules.lengths[ship];
        div_t drawn = div(rng_below(rng, 20 * starts), starts);
        fleet->positions[ship] =
            drawn.quot < 10
                ? position_at(square_at((struct location){drawn.quot, drawn.rem}), ACROSS)
                : position_at(square_at((struct location){drawn.rem, drawn.quot - 10}), DOWN);
        if (fleet_misplaced(&classic_rules, fleet) != NO_SHIP)
            return false;
    }
    return true;
}

TEST(classic_fleets_follow_the_manual)
{
    struct rules rules = layout_rules_from("salvo");
    struct rng ours = rng_start(7, STREAM_ENEMY_FLEET);
    struct rng manual = ours;
    for (int i = 0; i < 1000; i++) {
        struct fleet fleet = {0};
        struct fleet expected;
        assert_true(fleet_complete(&rules, &fleet, &ours));
        while (!try_classic_fleet(&expected, &manual))
            continue;
        assert_memory_equal(&fleet, &expected, sizeof fleet);
        assert_int_equal(ours.drawn, manual.drawn);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restarts_are_uniform),
        cmocka_unit_test(the_chain_forgets_its_start),
        cmocka_unit_test(fleets_are_uniform),
        cmocka_unit_test(ships_of_one_length_take_any_order),
        cmocka_unit_test(listing_counts_as_brute_force_does),
        cmocka_unit_test(any_rules_give_legal_fleets),
        cmocka_unit_test(tight_fleets_fit),
        cmocka_unit_test(impossible_fleets_do_not),
        cmocka_unit_test(placed_ships_can_leave_no_room),
        cmocka_unit_test(classic_fleets_follow_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
