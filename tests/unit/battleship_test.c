#include "protocol/games/battleship/battleship.h"
#include "tests/support/testing.h"

static const struct rules *const rules = &classic_rules;

static int numbered(int cell)
{
    return rules_square_numbered(rules, cell);
}

static struct fleet random_fleet(uint64_t seed, enum stream stream)
{
    struct rng rng = rng_start(seed, stream);
    struct fleet fleet = {0};
    fleet_complete(rules, &fleet, &rng);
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
        struct location found[CLASSIC_SHIPS][CLASSIC_CELLS];
        int counts[CLASSIC_SHIPS] = {0};
        for (int cell = 0; cell < CLASSIC_CELLS; cell++) {
            int square = numbered(cell);
            int ship = fleet_ship_at(rules, &fleet, square);
            if (ship != NO_SHIP)
                found[ship][counts[ship]++] = square_location(square);
        }
        for (int ship = 0; ship < CLASSIC_SHIPS; ship++) {
            struct position position;
            assert_int_equal(counts[ship], rules->lengths[ship]);
            assert_int_equal(position_through(rules, ship, found[ship], counts[ship], &position),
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
    const struct fleet given = {{{0},
                                 {0},
                                 position_at(0, ACROSS),
                                 position_at(numbered(97), ACROSS),
                                 position_at(9, DOWN)}};
    static double ways[SQUARE_LIMIT][DOWN + 1];
    static int drawn[SQUARE_LIMIT][DOWN + 1];
    double all_ways = 0;
    for (int a = 0; a < position_count(rules, CARRIER); a++) {
        struct fleet fleet = given;
        struct position position = fleet.positions[CARRIER] = position_numbered(rules, CARRIER, a);
        for (int b = 0; b < position_count(rules, BATTLESHIP); b++) {
            bool legal = fleet_obstacle(rules, &given, CARRIER, position) == NO_SHIP &&
                         fleet_obstacle(rules, &fleet, BATTLESHIP,
                                        position_numbered(rules, BATTLESHIP, b)) == NO_SHIP;
            ways[position_bow(position)][position_heading(position)] += legal;
            all_ways += legal;
        }
    }
    struct rng rng = rng_start(1, STREAM_OWN_FLEET);
    for (int i = 0; i < DRAWS; i++) {
        struct fleet fleet = given;
        fleet_complete(rules, &fleet, &rng);
        drawn[position_bow(fleet.positions[CARRIER])][position_heading(fleet.positions[CARRIER])]++;
    }
    double chi_squared = 0;
    for (int a = 0; a < position_count(rules, CARRIER); a++) {
        struct position position = position_numbered(rules, CARRIER, a);
        double expected =
            DRAWS * ways[position_bow(position)][position_heading(position)] / all_ways;
        double excess = drawn[position_bow(position)][position_heading(position)] - expected;
        chi_squared += expected > 0 ? excess * excess / expected : 1000 * excess;
    }
    assert_true(chi_squared < 160); /* under 110 degrees of freedom, p = 0.001 */
}

static void check_shot(const struct board *board, int square, int left[CLASSIC_SHIPS])
{
    int ship = fleet_ship_at(rules, &board->fleet, square);
    int expected = ship == NO_SHIP ? SHOT_MISS : --left[ship] > 0 ? SHOT_HIT : SHOT_SUNK;
    assert_int_equal(board->last.result, expected);
    assert_int_equal(shot_as_told(rules, board->last).ship, expected == SHOT_SUNK ? ship : NO_SHIP);
    for (ship = 0; ship < CLASSIC_SHIPS; ship++)
        assert_int_equal((board->afloat & ship_bit(ship)) != 0, left[ship] > 0);
}

static void play_to_the_end(struct record *record)
{
    static const int strides[SIDE_COUNT] = {37, 13};
    int left[SIDE_COUNT][CLASSIC_SHIPS] = {{5, 4, 3, 3, 2}, {5, 4, 3, 3, 2}};
    for (int move = 0; record_state(record, FIRST_SIDE) == STATE_PLAYING; move++) {
        int side = move % SIDE_COUNT;
        int square = numbered(move / SIDE_COUNT * strides[side] % CLASSIC_CELLS);
        REQUIRE(move < SIDE_COUNT * CLASSIC_CELLS && record_reserve(record, 1));
        record_fire(record, side, square);
        check_shot(battleship_board(record, !side), square, left[!side]);
    }
}

TEST(whole_games_follow_the_rules)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct record record;
        record_start(&record, rules, RIVAL_COMPUTER, (uint64_t[]){seed, seed},
                     test_malloc(battleship_kind.size(rules).state));
        struct board *boards = battleship_of(&record)->boards;
        boards[SECOND_SIDE].fleet = random_fleet(seed, STREAM_ENEMY_FLEET);
        assert_int_equal(record_state(&record, FIRST_SIDE), STATE_PLACING);
        assert_int_equal(battleship_place_randomly(&record, FIRST_SIDE, false), 0x1F);
        play_to_the_end(&record);
        bool won = record_state(&record, FIRST_SIDE) == STATE_WON;
        assert_int_equal(boards[won].afloat, 0);
        assert_int_not_equal(boards[!won].afloat, 0);
        assert_int_equal(boards[SECOND_SIDE].shot_count, boards[FIRST_SIDE].shot_count + won);
        test_free(record.state);
        record_free(&record);
    }
}

TEST(a_repeated_shot_is_a_miss_that_harms_nothing)
{
    struct board board;
    uint64_t words[BOARD_WORDS];
    board_start(&board, rules, words);
    board.fleet.positions[MINESWEEPER] = position_at(0, ACROSS);
    static const int shots[][2] = {{0, SHOT_HIT}, {0, SHOT_MISS}, {1, SHOT_SUNK}};
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        board_fire(&board, rules, shots[i][0]);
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
