#include "protocol/rules/board.h"

static void take_hit(struct board *board, int square)
{
    int ship = fleet_ship_at(&board->fleet, square);
    board->hits[board->hit_count++] = (uint8_t)square;
    board->last.result = SHOT_HIT;
    if (ship != NO_SHIP && ++board->damage[ship] == ship_length(ship))
        board->last = (struct shot){SHOT_SUNK, (uint8_t)square, (uint8_t)ship};
}

void board_fire(struct board *board, int square)
{
    if (board->shot_count++ == 0)
        board->intact = fleet_squares(&board->fleet);
    squares_add(&board->fired, square);
    board->last = (struct shot){SHOT_MISS, (uint8_t)square, 0};
    if (squares_has(board->intact, square)) {
        board->intact = squares_without(board->intact, board->fired);
        take_hit(board, square);
    }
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
