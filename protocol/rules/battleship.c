#include "protocol/rules/battleship.h"

void battleship_start(struct battleship *game, const struct rules *rules, uint64_t *words)
{
    *game = (struct battleship){.rules = *rules};
    for (int side = 0; side < SIDE_COUNT; side++)
        board_start(&game->boards[side], rules, words + (size_t)side * board_words(rules));
}

unsigned battleship_unplaced(const struct battleship *game, int side)
{
    return game->practice ? 0 : fleet_unplaced(&game->rules, &game->boards[side].fleet);
}

int battleship_salvo_size(const struct battleship *game, int side)
{
    int size = game->rules.salvo;
    for (unsigned afloat = size == 0 ? game->boards[side].afloat : 0; afloat != 0;
         afloat &= afloat - 1)
        size++;
    int untried = rules_squares(&game->rules) - battleship_shots(game, side);
    return size < untried ? size : untried;
}

/* A first shot cannot be judged while the other side may still move its ships. */
static bool are_fleets_fixed(const struct battleship *game)
{
    return game->rounds > 0 ||
           (game->turns[FIRST_SIDE].taken > 0 && game->turns[SECOND_SIDE].taken > 0);
}

int battleship_foretold(const struct battleship *game, int side)
{
    if (game->rules.turn != TURN_AGAIN || !game->simultaneous || !are_fleets_fixed(game))
        return 0;
    return game->turns[side].taken - game->turns[side].is_complete;
}

bool battleship_is_turn_of(const struct battleship *game, int side)
{
    const struct turn_so_far *turn = &game->turns[side];
    if (game->rules.turn == TURN_SALVO && turn->taken > 0 && !turn->is_complete)
        return !game->called_off; /* the rest of a salvo falls even on a beaten fleet */
    if (battleship_is_over(game) || battleship_is_placing(game, side))
        return false;
    if (game->simultaneous)
        return !battleship_waits(game, side);
    return side == FIRST_SIDE ||
           (!game->practice && game->turns[FIRST_SIDE].is_complete && !turn->is_complete);
}

static inline void let_fall(struct battleship *game, int side, int square, struct round *round)
{
    board_fire(&game->boards[!side], &game->rules, square);
    if (round)
        round->shots[side][round->counts[side]++] = game->boards[!side].last;
}

void battleship_let_fall(struct battleship *game, int side, int square, struct round *round)
{
    let_fall(game, side, square, round);
}

static inline void count_shot(struct battleship *game, int side, int square)
{
    struct turn_so_far *turn = &game->turns[side];
    if (turn->taken++ == 0)
        turn->salvo = (uint8_t)battleship_shots_due(game, side);
    turn->latest = (uint16_t)square;
    turn->is_complete = game->rules.turn != TURN_AGAIN && turn->taken >= turn->salvo;
}

static void begin_turns(struct battleship *game)
{
    game->turns[FIRST_SIDE] = game->turns[SECOND_SIDE] = (struct turn_so_far){0};
}

static inline void begin_round(struct battleship *game)
{
    begin_turns(game);
    game->rounds++;
    game->boards[FIRST_SIDE].last = NO_SHOT;
}

OUT_OF_LINE static void take_in_turn(struct battleship *game, int side, int square,
                                     struct round *round)
{
    const struct board *target = &game->boards[!side];
    if (battleship_opens_round(game, side))
        begin_round(game);
    count_shot(game, side, square);
    let_fall(game, side, square, round);
    if (game->rules.turn == TURN_AGAIN)
        game->turns[side].is_complete = target->last.result == SHOT_MISS || board_is_beaten(target);
}

/* A run ends with a miss, or with the last square of the fleet. */
static void judge_run(struct battleship *game, int side)
{
    struct turn_so_far *turn = &game->turns[side];
    const struct board *target = &game->boards[!side];
    turn->is_complete =
        turn->taken > 0 && (turn->taken == target->intact ||
                            fleet_ship_at(&game->rules, &target->fleet, turn->latest) == NO_SHIP);
}

OUT_OF_LINE static void take_at_once(struct battleship *game, const struct move *move,
                                     struct round *round)
{
    const struct turn_so_far *turns = game->turns;
    count_shot(game, move_side(*move), move_square(*move));
    for (int side = 0;
         game->rules.turn == TURN_AGAIN && are_fleets_fixed(game) && side < SIDE_COUNT; side++)
        judge_run(game, side);
    if (!turns[FIRST_SIDE].is_complete || !turns[SECOND_SIDE].is_complete)
        return;
    for (const struct move *shot = move + 1 - turns[FIRST_SIDE].taken - turns[SECOND_SIDE].taken;
         shot <= move; shot++)
        let_fall(game, move_side(*shot), move_square(*shot), round);
    game->rounds++;
    begin_turns(game);
}

/* What take_in_turn comes to with a shot each. Most of a busy server's shots are these. */
static inline void take_single(struct battleship *game, int side, int square, struct round *round)
{
    if (side == FIRST_SIDE)
        begin_round(game);
    game->turns[side] = (struct turn_so_far){1, (uint16_t)square, 1, true};
    let_fall(game, side, square, round);
}

void battleship_take(struct battleship *game, const struct move *move, struct round *round)
{
    if (game->simultaneous)
        take_at_once(game, move, round);
    else if (game->rules.turn == TURN_ONE)
        take_single(game, move_side(*move), move_square(*move), round);
    else
        take_in_turn(game, move_side(*move), move_square(*move), round);
}

void battleship_call_off(struct battleship *game, unsigned at_fault, enum ending ending)
{
    game->at_fault = (uint8_t)at_fault;
    game->called_off = (uint8_t)ending;
}

enum ending battleship_ending(const struct battleship *game)
{
    if (game->called_off)
        return game->called_off;
    return battleship_is_over(game) ? ENDING_SUNK : ENDING_NONE;
}

static bool has_lost(const struct battleship *game, int side)
{
    return (game->at_fault & side_bit(side)) || board_is_beaten(&game->boards[side]);
}

enum game_state battleship_state(const struct battleship *game, int side)
{
    if (!battleship_is_over(game))
        return battleship_is_placing(game, side) ? STATE_PLACING : STATE_PLAYING;
    if (!has_lost(game, side))
        return STATE_WON;
    return has_lost(game, !side) ? STATE_DRAW : STATE_LOST;
}
