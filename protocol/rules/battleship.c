#include "protocol/rules/battleship.h"

unsigned battleship_unplaced(const struct battleship *game)
{
    return game->practice ? 0 : fleet_unplaced(&game->own.fleet);
}

bool battleship_may_place(const struct battleship *game)
{
    return game->target.shot_count == 0 && !game->practice;
}

unsigned battleship_place_randomly(struct battleship *game, struct rng *rng)
{
    if (battleship_unplaced(game) == 0)
        game->own.fleet = (struct fleet){0};
    unsigned ships = battleship_unplaced(game);
    fleet_complete(&game->own.fleet, rng);
    return ships;
}

void battleship_fire(struct battleship *game, int square)
{
    board_fire(&game->target, square);
    game->own.last = (struct shot){SHOT_NONE, 0, 0};
}

void battleship_take_fire(struct battleship *game, int square)
{
    board_fire(&game->own, square);
}

void battleship_call_off(struct battleship *game, enum game_state verdict, enum ending ending)
{
    game->verdict = (uint8_t)verdict;
    game->called_off = (uint8_t)ending;
}

enum ending battleship_ending(const struct battleship *game)
{
    if (game->called_off)
        return game->called_off;
    return state_is_over(battleship_state(game)) ? ENDING_SUNK : ENDING_NONE;
}

enum game_state battleship_state(const struct battleship *game)
{
    if (game->called_off)
        return game->verdict;
    if (board_is_beaten(&game->own))
        return board_is_beaten(&game->target) ? STATE_DRAW : STATE_LOST;
    if (board_is_beaten(&game->target))
        return STATE_WON;
    return battleship_may_place(game) && battleship_unplaced(game) ? STATE_PLACING : STATE_PLAYING;
}
