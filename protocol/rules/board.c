#include "protocol/rules/board.h"

void board_fire(struct board *board, int square)
{
    if (board->shot_count == 0)
        board->occupied = fleet_squares(&board->fleet);
    bool strikes = squares_has(board->occupied, square) && !squares_has(board->fired, square);
    int ship = strikes ? fleet_ship_at(&board->fleet, square) : NO_SHIP;
    squares_add(&board->fired, square);
    board->shot_count++;
    board->last = (struct shot){SHOT_MISS, (uint8_t)square, 0};
    if (ship == NO_SHIP)
        return;
    board->hits[board->hit_count++] = (uint8_t)square;
    board->last.result = SHOT_HIT;
    if (++board->damage[ship] == ship_length(ship))
        board->last = (struct shot){SHOT_SUNK, (uint8_t)square, (uint8_t)ship};
}

unsigned board_afloat(const struct board *board)
{
    unsigned ships = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (board->damage[ship] < ship_length(ship))
            ships |= ship_bit(ship);
    }
    return ships;
}

int board_sinkings(const struct board *board, struct shot sinkings[SHIP_COUNT])
{
    struct board replay = {.fleet = board->fleet};
    int count = 0;
    for (int i = 0; i < board->hit_count; i++) {
        board_fire(&replay, board->hits[i]);
        if (replay.last.result == SHOT_SUNK)
            sinkings[count++] = replay.last;
    }
    return count;
}
