#include "protocol/rules/battleship.h"

unsigned battleship_unplaced(const struct battleship *game, int side)
{
    return game->practice ? 0 : fleet_unplaced(&game->boards[side].fleet);
}

unsigned battleship_place_randomly(struct battleship *game, int side, struct rng *rng)
{
    struct fleet *fleet = &game->boards[side].fleet;
    if (fleet_unplaced(fleet) == 0)
        *fleet = (struct fleet){0};
    unsigned ships = fleet_unplaced(fleet);
    fleet_complete(fleet, rng);
    return ships;
}

bool battleship_may_fire(const struct battleship *game, int side, int square)
{
    if (battleship_is_over(game) || battleship_is_placing(game, side))
        return false;
    if (side == SECOND_SIDE && !game->simultaneous)
        return !game->practice && battleship_shots(game, side) < battleship_shots(game, !side);
    return !(game->waiting & side_bit(side)) && !squares_has(game->boards[!side].fired, square);
}

void battleship_call_off(struct battleship *game, unsigned at_fault, enum ending ending)
{
    game->at_fault = (uint8_t)at_fault;
    game->called_off = (uint8_t)ending;
    game->waiting = 0;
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
