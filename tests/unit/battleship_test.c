#include "protocol/rules/battleship.h"
#include "tests/support/testing.h"

static struct fleet random_fleet(uint64_t seed, enum stream stream)
{
    struct rng rng = rng_start(seed, stream);
    struct fleet fleet = {0};
    fleet_complete(&fleet, &rng);
    return fleet;
}

TEST(the_generator_is_siphash)
{
    /* The 8-byte test vector of the SipHash reference. */
    assert_true(siphash(0x0706050403020100U, 0x0f0e0d0c0b0a0908U, 0x0706050403020100U) ==
                0x93f5f5799a932462U);
}

TEST(random_fleets_are_legal)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct fleet fleet = random_fleet(seed, STREAM_OWN_FLEET);
        struct location found[SHIP_COUNT][BOARD_SQUARES];
        int counts[SHIP_COUNT] = {0};
        for (int square = 0; square < BOARD_SQUARES; square++) {
            int ship = fleet_ship_at(&fleet, square);
            if (ship != NO_SHIP)
                found[ship][counts[ship]++] = square_location(square);
        }
        for (int ship = 0; ship < SHIP_COUNT; ship++) {
            struct position position;
            assert_int_equal(counts[ship], ship_length(ship));
            assert_int_equal(position_through(ship, found[ship], counts[ship], &position),
                             POSITION_FINE);
            assert_memory_equal(&position, &fleet.positions[ship], sizeof position);
        }
    }
}

/* With three ships given, the exact odds of each position of the carrier can be counted. Placing
 * the last two one after the other would make all of its positions equally likely, and fail this.
 */
TEST(random_fleets_are_uniform)
{
    enum { DRAWS = 400000 };
    const struct fleet given = {{{0}, {0}, {0, ACROSS}, {97, ACROSS}, {9, DOWN}}};
    static double ways[BOARD_SQUARES][DOWN + 1];
    static int drawn[BOARD_SQUARES][DOWN + 1];
    double all_ways = 0;
    for (int a = 0; a < position_count(CARRIER); a++) {
        struct fleet fleet = given;
        struct position position = fleet.positions[CARRIER] = position_numbered(CARRIER, a);
        for (int b = 0; b < position_count(BATTLESHIP); b++) {
            bool legal =
                fleet_obstacle(&given, CARRIER, position) == NO_SHIP &&
                fleet_obstacle(&fleet, BATTLESHIP, position_numbered(BATTLESHIP, b)) == NO_SHIP;
            ways[position.bow][position.step] += legal;
            all_ways += legal;
        }
    }
    struct rng rng = rng_start(1, STREAM_OWN_FLEET);
    for (int i = 0; i < DRAWS; i++) {
        struct fleet fleet = given;
        fleet_complete(&fleet, &rng);
        drawn[fleet.positions[CARRIER].bow][fleet.positions[CARRIER].step]++;
    }
    double chi_squared = 0;
    for (int a = 0; a < position_count(CARRIER); a++) {
        struct position position = position_numbered(CARRIER, a);
        double expected = DRAWS * ways[position.bow][position.step] / all_ways;
        double excess = drawn[position.bow][position.step] - expected;
        chi_squared += expected > 0 ? excess * excess / expected : 1000 * excess;
    }
    assert_true(chi_squared < 160); /* under 110 degrees of freedom, p = 0.001 */
}

static void check_shot(const struct board *board, int square, int left[SHIP_COUNT])
{
    int ship = fleet_ship_at(&board->fleet, square);
    int expected = ship == NO_SHIP ? SHOT_MISS : --left[ship] > 0 ? SHOT_HIT : SHOT_SUNK;
    assert_int_equal(board->last.result, expected);
    assert_int_equal(board->last.ship, expected == SHOT_SUNK ? ship : 0);
    for (ship = 0; ship < SHIP_COUNT; ship++)
        assert_int_equal((board_afloat(board) & ship_bit(ship)) != 0, left[ship] > 0);
}

TEST(whole_games_follow_the_rules)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct battleship game = {.boards[SECOND_SIDE].fleet =
                                      random_fleet(seed, STREAM_ENEMY_FLEET)};
        struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
        assert_int_equal(battleship_state(&game, FIRST_SIDE), STATE_PLACING);
        assert_int_equal(battleship_place_randomly(&game, FIRST_SIDE, &rng), ALL_SHIPS);
        int theirs[SHIP_COUNT] = {5, 4, 3, 3, 2};
        int ours[SHIP_COUNT] = {5, 4, 3, 3, 2};
        for (int round = 0; battleship_state(&game, FIRST_SIDE) == STATE_PLAYING; round++) {
            assert_true(round < BOARD_SQUARES);
            battleship_fire(&game, FIRST_SIDE, round * 37 % BOARD_SQUARES);
            check_shot(&game.boards[SECOND_SIDE], round * 37 % BOARD_SQUARES, theirs);
            if (battleship_state(&game, FIRST_SIDE) == STATE_WON)
                break;
            battleship_fire(&game, SECOND_SIDE, round * 13 % BOARD_SQUARES);
            check_shot(&game.boards[FIRST_SIDE], round * 13 % BOARD_SQUARES, ours);
        }
        bool won = battleship_state(&game, FIRST_SIDE) == STATE_WON;
        struct shot sinkings[SHIP_COUNT];
        assert_int_equal(
            board_sinkings(won ? &game.boards[SECOND_SIDE] : &game.boards[FIRST_SIDE], sinkings),
            SHIP_COUNT);
        assert_int_not_equal(
            board_afloat(won ? &game.boards[FIRST_SIDE] : &game.boards[SECOND_SIDE]), 0);
        assert_int_equal(game.boards[SECOND_SIDE].shot_count,
                         game.boards[FIRST_SIDE].shot_count + won);
    }
}

TEST(a_repeated_shot_is_a_miss_that_harms_nothing)
{
    struct board board = {.fleet.positions[MINESWEEPER] = {0, ACROSS}};
    static const int shots[][2] = {{0, SHOT_HIT}, {0, SHOT_MISS}, {1, SHOT_SUNK}};
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        board_fire(&board, shots[i][0]);
        assert_int_equal(board.last.result, shots[i][1]);
    }
    assert_int_equal(board.shot_count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_siphash),
        cmocka_unit_test(random_fleets_are_legal),
        cmocka_unit_test(random_fleets_are_uniform),
        cmocka_unit_test(whole_games_follow_the_rules),
        cmocka_unit_test(a_repeated_shot_is_a_miss_that_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
