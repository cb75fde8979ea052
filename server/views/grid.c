#include "server/views/grid.h"

#include "protocol/wire/placement.h"

struct grid grid_of(const struct board *board, enum ships_are ships)
{
    struct grid grid;
    for (int square = 0; square < BOARD_SQUARES; square++)
        grid.marks[square] = squares_has(board->fired, square) ? 'o' : '.';
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        struct position position = board->fleet.positions[ship];
        for (int i = 0; position.step != UNPLACED && i < ship_length(ship); i++) {
            char *mark = &grid.marks[position_square(position, i)];
            if (*mark == 'o' && ships == SHIPS_HIDDEN)
                *mark = 'x';
            else if (*mark == 'o')
                *mark = ascii_lower(SHIP_LETTERS[ship]);
            else if (ships == SHIPS_SHOWN)
                *mark = SHIP_LETTERS[ship];
        }
    }
    return grid;
}

enum style grid_style(char mark)
{
    if (mark == '.' || mark == 'o')
        return mark == '.' ? STYLE_WATER : STYLE_MISS;
    return mark == ascii_upper(mark) ? STYLE_SHIP : STYLE_HIT;
}
