#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/engine.h"
#include "protocol/strategy/strategy.h"
#include "tests/support/sessions.h"

#include <math.h>

/* One fleet, and what its shooter has been told. */
struct range {
    struct knowledge told;
    struct board board;
    uint64_t words[BOARD_WORDS];
};

static struct rules rules_of(const char *text)
{
    struct rule_options options;
    struct refusal why;
    assert_true(rule_options_parse(&options, &battleship_kind, text_of(text), &why));
    return options.rules;
}

static void start_empty(struct range *range, struct rules rules)
{
    knowledge_start(&range->told, &rules);
    board_start(&range->board, &rules, range->words);
}

static void start(struct range *range, struct rules rules, uint64_t seed)
{
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    start_empty(range, rules);
    assert_true(fleet_complete(&rules, &range->board.fleet, &rng));
}

static void fire(struct range *range, int square)
{
    board_fire(&range->board, &range->told.rules, square);
    knowledge_learn(&range->told, &range->board);
}

static int cell(const char *name)
{
    return square_at((struct location){name[0] - 'A', name[1] - '1'});
}

static void place(struct range *range, int ship, const char *bow, enum heading heading)
{
    range->board.fleet.positions[ship] = position_at(cell(bow), heading);
}

/* As "A1 B2". */
static void fire_all(struct range *range, const char *cells)
{
    for (size_t i = 0; i < strlen(cells); i += 3)
        fire(range, cell(cells + i));
}

/* Aims a whole move, checks that it is legal, and returns its size. */
static int aim(int strategy, const struct knowledge *told, uint64_t seed, int *squares)
{
    const struct rules *rules = &told->rules;
    int count = rules->turn != TURN_SALVO ? 1 : rules->salvo > 0 ? rules->salvo : rules->ship_count;
    if (count > rules_squares(rules) - told->shot_count)
        count = rules_squares(rules) - told->shot_count;
    struct squares fired = told->fired;
    strategies[strategy].aim(told, rng_start(seed, STREAM_ENEMY_SHOTS), count, squares);
    for (int i = 0; i < count; i++) {
        assert_true(rules_have(rules, square_location(squares[i])));
        assert_false(squares_has(&fired, squares[i]));
        squares_add(&fired, squares[i]);
    }
    return count;
}

static int next_shot(int strategy, const struct range *range, uint64_t seed)
{
    int squares[LARGEST_SALVO] = {0};
    aim(strategy, &range->told, seed, squares);
    return squares[0];
}

static void make_move(int strategy, struct range *range, uint64_t seed)
{
    int squares[LARGEST_SALVO], count = aim(strategy, &range->told, seed, squares);
    for (int i = 0; i < count; i++)
        fire(range, squares[i]);
}

static int total_shots(int strategy, struct rules rules, int games)
{
    int total = 0;
    for (uint64_t seed = 0; seed < (uint64_t)games; seed++) {
        struct range range;
        start(&range, rules, seed);
        while (!board_is_beaten(&range.board))
            make_move(strategy, &range, seed);
        total += range.board.shot_count;
    }
    return total;
}

static int chance_at(const struct range *range, const char *name)
{
    struct odds odds;
    odds_work_out(&range->told, &odds);
    return odds.of_ship[cell(name)];
}

/* Whether the hunter's next shot is there, with any of many seeds. */
static bool hunter_may_try(const struct range *range, const char *name)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        if (next_shot(STRATEGY_HUNTER, range, seed) == cell(name))
            return true;
    }
    return false;
}

static struct rules random_rules(uint64_t seed)
{
    struct rng rng = rng_start(seed, STREAM_HINTS);
    for (;;) {
        int sides = seed % 16 == 0 ? LARGEST_SIDE - SMALLEST_SIDE + 1 : 6;
        struct rules rules = {0};
        rules.rows = (uint8_t)(SMALLEST_SIDE + rng_below(&rng, sides));
        rules.columns = (uint8_t)(SMALLEST_SIDE + rng_below(&rng, sides));
        rules.touch = (uint8_t)rng_below(&rng, TOUCH_COUNT);
        rules.turn = (uint8_t)rng_below(&rng, TURN_COUNT);
        rules.tell = (uint8_t)rng_below(&rng, TELL_COUNT);
        rules.salvo = rules.turn == TURN_SALVO ? (uint8_t)rng_below(&rng, LARGEST_SALVO + 1) : 0;
        rules.ship_count = (uint8_t)(1 + rng_below(&rng, MOST_SHIPS));
        for (int ship = 0, length = 1 + rng_below(&rng, rules.columns); ship < rules.ship_count;
             ship++, length -= rng_below(&rng, length < 3 ? length : 3))
            rules.lengths[ship] = (uint8_t)length;
        if (2 * rules_fleet_squares(&rules) < rules_squares(&rules) && rules_have_layout(&rules))
            return rules;
    }
}

TEST(a_seed_gives_one_game_and_other_seeds_give_others)
{
    for (int strategy = 0; strategy < STRATEGY_COUNT; strategy++) {
        struct range games[3];
        for (int i = 0; i < 3; i++) {
            start(&games[i], classic_rules, 1);
            for (int shot = 0; shot < 20; shot++)
                make_move(strategy, &games[i], i < 2 ? 1 : 2);
        }
        assert_memory_equal(&games[0].told.fired, &games[1].told.fired, sizeof(struct squares));
        assert_memory_not_equal(&games[0].told.fired, &games[2].told.fired, sizeof(struct squares));
    }
}

/* The mean of these games has a standard error of 0.14. */
TEST(the_hunter_stays_at_the_level_of_a_person)
{
    assert_in_range(total_shots(STRATEGY_HUNTER, classic_rules, 4000), 202000, 208000);
}

/* Each limit is three standard errors above the mean that `make strength` measures. */
TEST(the_expert_keeps_its_strength_on_each_preset)
{
    static const struct {
        const char *preset;
        int tenths_of_shots;
    } limits[] = {
        {"classic", 453}, {"hasbro", 450}, {"salvo", 521}, {"russian", 568}, {"german", 481}};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        assert_in_range(total_shots(STRATEGY_EXPERT, rules_of(limits[i].preset), 300), 0,
                        30 * limits[i].tenths_of_shots);
}

TEST(expert_beats_hunter_and_hunter_random_on_each_preset)
{
    for (int i = 0; battleship_kind.presets[i].name; i++) {
        int hunter = total_shots(STRATEGY_HUNTER, *battleship_kind.presets[i].rules, 150);
        assert_true(total_shots(STRATEGY_EXPERT, *battleship_kind.presets[i].rules, 150) < hunter);
        assert_true(hunter <
                    total_shots(STRATEGY_RANDOM, *battleship_kind.presets[i].rules, 150) * 2 / 3);
    }
}

TEST(every_shot_is_legal_under_any_rules)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct rules rules = random_rules(seed);
        for (int strategy = 0; strategy < STRATEGY_COUNT; strategy++)
            assert_in_range(total_shots(strategy, rules, 1), rules_fleet_squares(&rules),
                            rules_squares(&rules));
    }
}

static void tell_nonsense(struct knowledge *told, int square, struct rng *rng)
{
    struct shot shot = {(uint16_t)square, SHOT_MISS, NO_SHIP};
    if (rng_below(rng, 2) == 0) {
        shot.result = rng_below(rng, 5) == 0 ? SHOT_SUNK : SHOT_HIT;
        shot.ship = (int8_t)(rng_below(rng, told->rules.ship_count + 1) - 1);
    }
    if (shot.ship != NO_SHIP && rng_below(rng, 2) == 0)
        told->sunk.positions[shot.ship] = position_at(rng_below(rng, SQUARE_LIMIT), DOWN);
    knowledge_add(told, shot);
}

TEST(every_shot_is_legal_after_answers_that_no_fleet_could_give)
{
    for (uint64_t seed = 1; seed < 150; seed++) {
        struct rules rules = seed % 4 == 1 ? classic_rules : random_rules(seed);
        struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
        struct knowledge told;
        knowledge_start(&told, &rules);
        while (told.shot_count < rules_squares(&rules)) {
            int squares[LARGEST_SALVO];
            int count = aim((int)(seed % STRATEGY_COUNT), &told, seed, squares);
            for (int i = 0; i < count; i++)
                tell_nonsense(&told, squares[i], &rng);
        }
    }
}

TEST(fleets_that_have_answered_alike_get_the_same_shot)
{
    int compared = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        int strategy = (int)(seed % STRATEGY_COUNT);
        struct range one, other;
        struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
        start(&one, classic_rules, seed);
        start(&other, classic_rules, seed);
        other.board.fleet.positions[seed % classic_rules.ship_count] = (struct position){0};
        fleet_complete(&classic_rules, &other.board.fleet, &rng);
        while (!board_is_beaten(&one.board) && one.board.last.result == other.board.last.result &&
               one.board.afloat == other.board.afloat) {
            assert_memory_equal(one.told.hits, other.told.hits,
                                (size_t)one.told.hit_count * sizeof(struct shot));
            int square = next_shot(strategy, &one, seed);
            assert_int_equal(next_shot(strategy, &other, seed), square);
            fire(&one, square);
            fire(&other, square);
            compared++;
        }
    }
    assert_true(compared > 1000);
}

static void assert_odds_allow_the_truth(const struct range *range)
{
    const struct rules *rules = &range->told.rules;
    struct odds odds;
    odds_work_out(&range->told, &odds);
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        if (squares_has(&range->told.fired, square))
            assert_int_equal(odds.of_ship[square], 0);
        else if (fleet_ship_at(rules, &range->board.fleet, square) != NO_SHIP)
            assert_in_range(odds.of_ship[square], 1, CERTAIN);
    }
}

/* HINT meets positions that no strategy would get into, such as many ships hit and none sunk. */
TEST(the_odds_never_rule_out_the_truth_after_careless_play)
{
    for (uint64_t seed = 0; seed < 160; seed++) {
        struct range range;
        start(&range, seed < 40 ? classic_rules : random_rules(seed), seed);
        while (!board_is_beaten(&range.board)) {
            assert_odds_allow_the_truth(&range);
            next_shot(STRATEGY_HUNTER, &range, seed);
            next_shot(STRATEGY_EXPERT, &range, seed);
            make_move(STRATEGY_RANDOM, &range, seed);
        }
    }
}

/* Of all the squares that are given about the same chance, that share should hold a ship. High
 * chances are rare, and on a crowded board are somewhat overstated. */
TEST(the_odds_come_true_as_often_as_they_say)
{
    enum { BANDS = 4 };
    for (int preset = 0; battleship_kind.presets[preset].name; preset++) {
        double error[BANDS + 1] = {0}, squares[BANDS + 1] = {0};
        for (uint64_t seed = 0; seed < 150; seed++) {
            struct range range;
            for (start(&range, *battleship_kind.presets[preset].rules, seed);
                 !board_is_beaten(&range.board); make_move(STRATEGY_HUNTER, &range, seed)) {
                struct odds odds;
                odds_work_out(&range.told, &odds);
                for (int i = 0; i < rules_squares(&range.told.rules); i++) {
                    int square = rules_square_numbered(&range.told.rules, i);
                    if (squares_has(&range.told.fired, square))
                        continue;
                    int ship = fleet_ship_at(&range.told.rules, &range.board.fleet, square);
                    int band = odds.of_ship[square] * BANDS / CERTAIN;
                    error[band] += (double)odds.of_ship[square] / CERTAIN - (ship != NO_SHIP);
                    squares[band]++;
                }
            }
        }
        for (int band = 0; band <= BANDS; band++)
            assert_true(fabs(error[band]) <= (band < 2 ? 0.03 : 0.12) * squares[band]);
    }
}

TEST(the_odds_use_the_order_of_the_shots)
{
    /* A2 sank the minesweeper when only A1 had been hit, so A3 is another ship's. */
    for (int size = 9; size <= 10; size++) {
        struct range range;
        start_empty(&range, rules_of(format("size=%d", size)));
        place(&range, MINESWEEPER, "A1", ACROSS);
        place(&range, FRIGATE, "A3", ACROSS);
        fire_all(&range, "A1 A2 A3 B3");
        assert_int_equal(chance_at(&range, "A4"), CERTAIN);
        assert_int_equal(chance_at(&range, "A5"), CERTAIN);
        assert_true(chance_at(&range, "B1") < CERTAIN / 4);
    }
}

TEST(names_tell_two_ships_from_one)
{
    struct range range;
    start_empty(&range, rules_of("tell=ship"));
    place(&range, CARRIER, "A1", DOWN);
    place(&range, MINESWEEPER, "A2", DOWN);
    fire_all(&range, "A1 A2");
    assert_int_equal(chance_at(&range, "E1"), CERTAIN);
    assert_true(hunter_may_try(&range, "B1"));
    assert_false(hunter_may_try(&range, "A3"));
}

TEST(a_wrecks_cells_tell_which_hit_is_left)
{
    for (int told = 0; told <= 1; told++) {
        struct range range;
        start_empty(&range, rules_of(told ? "size=9 tell=cells" : "size=9"));
        place(&range, MINESWEEPER, "E4", ACROSS);
        place(&range, CARRIER, "C6", DOWN);
        fire_all(&range, "E4 E6 E5");
        assert_int_equal(hunter_may_try(&range, "D4"), !told);
        assert_int_equal(chance_at(&range, "D6") > 2 * chance_at(&range, "D4"), told);
    }
}

TEST(nothing_is_sought_where_it_would_touch)
{
    for (int corners = 0; corners <= 1; corners++) {
        struct range range;
        start_empty(&range, rules_of(corners ? "size=6 fleet=3,2,1 touch=corners"
                                             : "size=6 fleet=3,2,1 touch=no"));
        place(&range, 1, "C3", ACROSS);
        fire_all(&range, "C3");
        assert_int_equal(chance_at(&range, "B2") > 0, corners);
        fire_all(&range, "C4");
        assert_int_equal(chance_at(&range, "B3") + chance_at(&range, "C5"), 0);
        assert_false(hunter_may_try(&range, "B3") || hunter_may_try(&range, "C5"));
        assert_int_equal(chance_at(&range, "B2") > 0, corners);
    }
}

TEST(sinkings_are_inferred_when_they_are_not_told)
{
    struct range range;
    start_empty(&range, rules_of("fleet=3,2 tell=hit"));
    place(&range, 0, "E4", ACROSS);
    fire_all(&range, "E4 E5 E6 E3 E7");
    assert_true(chance_at(&range, "D4") < CERTAIN / 8);
    assert_true(hunter_may_try(&range, "A1") || hunter_may_try(&range, "A2"));
    assert_true(total_shots(STRATEGY_EXPERT, rules_of("tell=hit"), 40) <
                total_shots(STRATEGY_HUNTER, rules_of("tell=hit"), 40));
}

TEST(a_salvo_is_not_all_on_one_guess)
{
    struct range range;
    int squares[LARGEST_SALVO], in_row = 0, in_column = 0;
    start_empty(&range, rules_of("salvo"));
    place(&range, CARRIER, "E3", ACROSS);
    fire_all(&range, "E5");
    for (int i = aim(STRATEGY_EXPERT, &range.told, 1, squares) - 1; i >= 0; i--) {
        in_row += square_location(squares[i]).row == 4;
        in_column += square_location(squares[i]).column == 4;
    }
    assert_true(in_row > 0 && in_column > 0);
}

TEST(a_prior_leads_the_search_and_the_chase)
{
    static struct prior prior;
    struct rules rules = rules_of("size=7x5 fleet=3");
    for (int number = 0; number < position_count(&rules, 0); number++) {
        struct range range;
        start_empty(&range, rules);
        range.board.fleet.positions[0] = position_numbered(&rules, 0, number);
        struct segment liked = segment_of(range.board.fleet.positions[0], 3);
        prior.weights[0][liked.line][liked.start] = 1;
        for (int shot = 0; shot < 3; shot++) {
            int square = NO_SQUARE;
            planner_aim(&range.told, &prior, rng_start(1, STREAM_ENEMY_SHOTS), 1, &square);
            fire(&range, square);
        }
        assert_true(board_is_beaten(&range.board));
        prior.weights[0][liked.line][liked.start] = 0;
    }
}

TEST(the_hunter_searches_a_checkerboard_and_follows_up_a_hit)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct range range;
        unsigned colours = 0;
        start_empty(&range, rules_of(seed % 2 ? "classic" : "hasbro"));
        place(&range, CARRIER, "E4", ACROSS);
        while (range.told.hit_count == 0) {
            struct location at = square_location(next_shot(STRATEGY_HUNTER, &range, seed));
            colours |= 1U << (unsigned)((at.row + at.column) % 2);
            fire(&range, square_at(at));
        }
        assert_int_equal(__builtin_popcount(colours), 1);
        for (int shots = 0; range.board.last.result != SHOT_SUNK; shots++) {
            assert_true(shots < 4 + 4);
            make_move(STRATEGY_HUNTER, &range, seed);
        }
    }
}

TEST(the_expert_hides_anywhere_and_has_no_favourite_square)
{
    enum { FLEETS = 20000 };
    static bool seen[MOST_SHIPS][UINT16_MAX];
    const struct rules *rules = &classic_rules;
    int occupied[SQUARE_LIMIT] = {0};
    for (uint64_t seed = 0; seed < FLEETS; seed++) {
        struct fleet fleet = {0};
        struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
        strategies[STRATEGY_EXPERT].deploy(rules, &fleet, &rng);
        assert_int_equal(fleet_misplaced(rules, &fleet), NO_SHIP);
        for (int ship = 0; ship < rules->ship_count; ship++) {
            seen[ship][fleet.positions[ship].bits] = true;
            for (int i = 0; i < rules->lengths[ship]; i++)
                occupied[position_square(fleet.positions[ship], i)]++;
        }
    }
    for (int i = 0; i < rules_squares(rules); i++)
        assert_in_range(occupied[rules_square_numbered(rules, i)], FLEETS / 20, FLEETS * 3 / 10);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int number = 0; number < position_count(rules, ship); number++)
            assert_true(seen[ship][position_numbered(rules, ship, number).bits]);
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
        cmocka_unit_test(a_seed_gives_one_game_and_other_seeds_give_others),
        cmocka_unit_test(the_hunter_stays_at_the_level_of_a_person),
        cmocka_unit_test(the_expert_keeps_its_strength_on_each_preset),
        cmocka_unit_test(expert_beats_hunter_and_hunter_random_on_each_preset),
        cmocka_unit_test(every_shot_is_legal_under_any_rules),
        cmocka_unit_test(every_shot_is_legal_after_answers_that_no_fleet_could_give),
        cmocka_unit_test(fleets_that_have_answered_alike_get_the_same_shot),
        cmocka_unit_test(the_odds_never_rule_out_the_truth_after_careless_play),
        cmocka_unit_test(the_odds_come_true_as_often_as_they_say),
        cmocka_unit_test(the_odds_use_the_order_of_the_shots),
        cmocka_unit_test(names_tell_two_ships_from_one),
        cmocka_unit_test(a_wrecks_cells_tell_which_hit_is_left),
        cmocka_unit_test(nothing_is_sought_where_it_would_touch),
        cmocka_unit_test(sinkings_are_inferred_when_they_are_not_told),
        cmocka_unit_test(a_salvo_is_not_all_on_one_guess),
        cmocka_unit_test(a_prior_leads_the_search_and_the_chase),
        cmocka_unit_test(the_hunter_searches_a_checkerboard_and_follows_up_a_hit),
        cmocka_unit_test(the_expert_hides_anywhere_and_has_no_favourite_square),
        cmocka_unit_test(hints_and_new_fleets_do_not_change_the_enemy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
