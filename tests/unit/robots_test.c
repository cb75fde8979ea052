#include "protocol/games/robots.h"
#include "tests/support/testing.h"

#include <math.h>

enum { FIELD_SIDE = 5, FIELD_SQUARES = 25, ROBOT_COUNT = 5 };

static const struct rules *const rules = &classic_robot_rules;

struct world {
    struct robot robots[ROBOT_COUNT];
};

static struct world deployed(struct rng *rng)
{
    struct world world;
    robots_deploy(rules, world.robots, rng);
    return world;
}

static int active_in(const struct world *world)
{
    return robots_operational(rules, world->robots);
}

static int square_of(struct location location)
{
    return location.row * FIELD_SIDE + location.column;
}

static struct location location_of(int square)
{
    return (struct location){square / FIELD_SIDE, square % FIELD_SIDE};
}

static const struct robot *robot_on(const struct world *world, int square)
{
    const struct robot *found = NULL;
    for (int i = 0; i < ROBOT_COUNT; i++) {
        if (!world->robots[i].terminated && square_of(world->robots[i].location) == square) {
            assert_null(found);
            found = &world->robots[i];
        }
    }
    return found;
}

static void check_shot(struct world *world, int square, struct rng *rng)
{
    struct world before = *world;
    const struct robot *struck = robot_on(&before, square);
    enum robot_outcome outcome =
        robots_fire(rules, world->robots, location_of(square), NO_SQUARE, rng);
    int lost = active_in(&before) - active_in(world);
    assert_null(robot_on(world, square));
    if (!struck) {
        assert_true(outcome == ROBOT_MISS && lost == 0);
    } else if (!struck->protected) {
        assert_true(outcome == ROBOT_TERMINATED && lost == 1);
    } else {
        const struct robot *after = &world->robots[struck - before.robots];
        bool occupied = robot_on(&before, square_of(after->location)) != NULL;
        assert_false(after->protected);
        assert_int_equal(outcome, occupied ? ROBOT_COLLIDED : ROBOT_JUMPED);
        assert_int_equal(lost, occupied ? 2 : 0);
    }
}

TEST(random_games_follow_the_rules)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct rng rng = rng_start(seed, STREAM_ROBOTS);
        struct rng player = rng_start(seed, STREAM_HINTS);
        struct world world = deployed(&rng);
        assert_int_equal(active_in(&world), ROBOT_COUNT);
        while (active_in(&world) > 0)
            check_shot(&world, rng_below(&player, FIELD_SQUARES), &rng);
    }
}

TEST(sweeping_makes_par)
{
    const int games = 200000;
    double sum = 0;
    double squares = 0;
    for (int seed = 0; seed < games; seed++) {
        struct rng rng = rng_start((uint64_t)seed, STREAM_ROBOTS);
        struct world world = deployed(&rng);
        int shots = 0;
        while (active_in(&world) > 0)
            robots_fire(rules, world.robots, location_of(shots++ % FIELD_SQUARES), NO_SQUARE, &rng);
        assert_true(shots <= 49);
        sum += shots;
        squares += shots * shots;
    }
    double mean = sum / games;
    assert_true(fabs(mean - 35.893) < 3 * 6.938 / sqrt(games));
    assert_true(fabs(sqrt(squares / games - mean * mean) - 6.938) < 0.04);
}

TEST(starts_and_jumps_are_uniform)
{
    enum { EXPECTED = 200 };
    int counts[FIELD_SQUARES][FIELD_SQUARES] = {{0}};
    for (int seed = 0; seed < 25 * 24 * EXPECTED; seed++) {
        struct rng rng = rng_start((uint64_t)seed, STREAM_ROBOTS);
        struct world world = deployed(&rng);
        struct location from = world.robots[4].location;
        robots_fire(rules, world.robots, from, NO_SQUARE, &rng);
        counts[square_of(from)][square_of(world.robots[4].location)]++;
    }
    double chi_squared = 0;
    for (int from = 0; from < FIELD_SQUARES; from++) {
        assert_int_equal(counts[from][from], 0);
        for (int to = 0; to < FIELD_SQUARES; to++)
            chi_squared += to == from ? 0 : pow(counts[from][to] - EXPECTED, 2) / EXPECTED;
    }
    assert_true(chi_squared < 712); /* 599 degrees of freedom, p = 0.001 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_follow_the_rules),
        cmocka_unit_test(sweeping_makes_par),
        cmocka_unit_test(starts_and_jumps_are_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
