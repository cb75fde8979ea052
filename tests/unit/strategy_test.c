#include "protocol/strategy/odds.h"
#include "protocol/wire/placing.h"
#include "tests/support/sessions.h"

static struct board uniform_board(uint64_t seed)
{
    struct board board = {0};
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    fleet_complete(&board.fleet, &rng);
    return board;
}

static int next_shot(int strategy, const struct board *board, uint64_t seed)
{
    int square = strategy_aim_at(&strategies[strategy], board, rng_start(seed, STREAM_ENEMY_SHOTS));
    assert_in_range(square, 0, BOARD_SQUARES - 1);
    assert_false(squares_has(board->fired, square));
    return square;
}

static int total_shots(int strategy, int games)
{
    int total = 0;
    for (uint64_t seed = 0; seed < (uint64_t)games; seed++) {
        struct board board = uniform_board(seed);
        while (!board_is_beaten(&board))
            board_fire(&board, next_shot(strategy, &board, seed));
        total += board.shot_count;
    }
    return total;
}

/* Exact, so that a compiler or machine that changes any move is caught. When a strategy is
 * improved, these change; `make strength` says whether for the better. */
TEST(each_strategy_plays_the_same_games_everywhere)
{
    assert_int_equal(total_shots(STRATEGY_RANDOM, 200), 19041);
    assert_int_equal(total_shots(STRATEGY_HUNTER, 200), 10268);
    assert_int_equal(total_shots(STRATEGY_EXPERT, 200), 8999);
}

TEST(fleets_that_have_answered_alike_get_the_same_shot)
{
    int compared = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        int strategy = (int)(seed % STRATEGY_COUNT);
        struct board boards[2] = {uniform_board(seed), uniform_board(seed)};
        struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
        boards[1].fleet.positions[seed % SHIP_COUNT] = (struct position){0};
        fleet_complete(&boards[1].fleet, &rng);
        while (!board_is_beaten(&boards[0]) &&
               memcmp(&boards[0].last, &boards[1].last, sizeof(struct shot)) == 0) {
            struct knowledge told[2] = {knowledge_of(&boards[0]), knowledge_of(&boards[1])};
            assert_memory_equal(told[0].hits, told[1].hits, sizeof told[0].hits);
            int square = next_shot(strategy, &boards[0], seed);
            assert_int_equal(next_shot(strategy, &boards[1], seed), square);
            board_fire(&boards[0], square);
            board_fire(&boards[1], square);
            compared++;
        }
    }
    assert_true(compared > 1000);
}

/* HINT meets positions that no strategy would get into, such as many ships hit and none sunk. */
TEST(the_odds_never_rule_out_the_truth_after_careless_play)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct board board = uniform_board(seed);
        while (!board_is_beaten(&board)) {
            struct knowledge knowledge = knowledge_of(&board);
            struct odds odds;
            odds_work_out(&knowledge, &odds);
            for (int square = 0; square < BOARD_SQUARES; square++) {
                int32_t chance = odds.wounded[square] + odds.unfound[square];
                if (squares_has(board.fired, square))
                    assert_int_equal(chance, 0);
                else if (fleet_ship_at(&board.fleet, square) != NO_SHIP)
                    assert_in_range(chance, 1, CERTAIN);
            }
            next_shot(STRATEGY_HUNTER, &board, seed);
            next_shot(STRATEGY_EXPERT, &board, seed);
            board_fire(&board, next_shot(STRATEGY_RANDOM, &board, seed));
        }
    }
}

TEST(the_odds_use_the_order_of_the_shots)
{
    /* A2 sank the minesweeper when only A1 had been hit, so A3 is another ship's. */
    struct knowledge knowledge = {0};
    knowledge_add_hit(&knowledge, 0, NO_SHIP);
    knowledge_add_hit(&knowledge, 1, MINESWEEPER);
    knowledge_add_hit(&knowledge, 2, NO_SHIP);
    knowledge_add_miss(&knowledge, 12);
    struct odds odds;
    odds_work_out(&knowledge, &odds);
    assert_int_equal(odds.wounded[3], CERTAIN);
    assert_int_equal(odds.wounded[4], CERTAIN);
    assert_int_equal(odds.wounded[10], 0);
}

TEST(the_hunter_searches_one_colour_and_follows_up_a_hit)
{
    struct board board = {.fleet.positions[CARRIER] = {43, ACROSS}};
    int colour = -1;
    while (board.hit_count == 0) {
        struct location at = square_location(next_shot(STRATEGY_HUNTER, &board, 1));
        assert_true(colour < 0 || colour == (at.row + at.column) % 2);
        colour = (at.row + at.column) % 2;
        board_fire(&board, square_at(at));
    }
    for (int shots = 0; board.last.result != SHOT_SUNK; shots++) {
        assert_true(shots < 4 + 4);
        board_fire(&board, next_shot(STRATEGY_HUNTER, &board, 1));
    }
}

TEST(the_expert_hides_anywhere_and_has_no_favourite_square)
{
    enum { FLEETS = 20000 };
    static int positions[SHIP_COUNT][BOARD_SQUARES][DOWN + 1];
    int occupied[BOARD_SQUARES] = {0};
    for (uint64_t seed = 0; seed < FLEETS; seed++) {
        struct fleet fleet = opponent_deploy(opponent_built_in(STRATEGY_EXPERT), seed);
        assert_int_equal(squares_count(fleet_squares(&fleet)), FLEET_SQUARES);
        for (struct squares rest = fleet_squares(&fleet); !squares_are_none(rest);)
            occupied[squares_pop(&rest)]++;
        for (int ship = 0; ship < SHIP_COUNT; ship++)
            positions[ship][fleet.positions[ship].bow][fleet.positions[ship].step]++;
    }
    for (int square = 0; square < BOARD_SQUARES; square++)
        assert_in_range(occupied[square], FLEETS / 20, FLEETS * 3 / 10);
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        for (int number = 0; number < position_count(ship); number++) {
            struct position position = position_numbered(ship, number);
            assert_true(positions[ship][position.bow][position.step] > 0);
        }
    }
}

TEST(hints_and_new_fleets_do_not_change_the_enemy)
{
    open_referee((struct referee_settings){0});
    struct session *plain = join();
    struct session *fussy = join();
    ask(plain, "NEW battleship opponent=expert seed=5");
    ask(fussy, "NEW battleship opponent=expert seed=5");
    ask(plain, "PLACE random");
    ask(fussy, "PLACE random");
    ask(fussy, "PLACE random");
    board_of(fussy, FIRST_SIDE)->fleet = board_of(plain, FIRST_SIDE)->fleet;
    for (bool playing = true; playing;) {
        char command[16];
        snprintf(command, sizeof command, "FIRE %s", value_in(ask(fussy, "HINT"), "cell"));
        const char *reply = format("%s", ask(plain, command));
        assert_string_equal(ask(fussy, command), reply);
        playing = strstr(reply, "state=playing");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_strategy_plays_the_same_games_everywhere),
        cmocka_unit_test(fleets_that_have_answered_alike_get_the_same_shot),
        cmocka_unit_test(the_odds_never_rule_out_the_truth_after_careless_play),
        cmocka_unit_test(the_odds_use_the_order_of_the_shots),
        cmocka_unit_test(the_hunter_searches_one_colour_and_follows_up_a_hit),
        cmocka_unit_test(the_expert_hides_anywhere_and_has_no_favourite_square),
        cmocka_unit_test(hints_and_new_fleets_do_not_change_the_enemy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
