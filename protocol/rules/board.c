#include "protocol/rules/board.h"

void board_start(struct board *board, const struct rules *rules, uint64_t *words)
{
    *board = (struct board){.fired = words,
                            .afloat = (uint16_t)rules_all_ships(rules),
                            .intact = (uint16_t)rules_fleet_squares(rules),
                            .last = NO_SHOT};
    for (size_t i = 0; i < board_words(rules); i++)
        words[i] = 0;
}

OUT_OF_LINE static void take_hit(struct board *board, const struct rules *rules, int ship)
{
    board->intact--;
    board->last.result = SHOT_HIT;
    board->last.ship = (int8_t)ship;
    for (int i = 0; i < rules->lengths[ship]; i++) {
        if (!board_was_fired_at(board, rules, position_square(board->fleet.positions[ship], i)))
            return;
    }
    board->last.result = SHOT_SUNK;
    board->afloat &= (uint16_t)~ship_bit(ship);
}

void board_fire(struct board *board, const struct rules *rules, int square)
{
    unsigned index = (unsigned)rules_index_of(rules, square);
    bool is_new = !board_was_fired_at(board, rules, square);
    board->fired[index / 64] |= UINT64_C(1) << index % 64;
    board->shot_count++;
    board->last = (struct shot){(uint16_t)square, SHOT_MISS, NO_SHIP};
    int ship = is_new ? fleet_ship_at(rules, &board->fleet, square) : NO_SHIP;
    if (ship != NO_SHIP)
        take_hit(board, rules, ship);
}
