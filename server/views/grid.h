/* A Battleship board as characters, for STATUS and for pictures. */
#ifndef SERVER_VIEWS_GRID_H
#define SERVER_VIEWS_GRID_H

#include "protocol/rules/board.h"
#include "protocol/wire/reply.h"

/* '.' is untouched and 'o' a miss. A hit is 'x', or with ships shown, the ship's letter in
 * lower case; an intact part of a shown ship is its capital. */
struct grid {
    char marks[BOARD_SQUARES];
};

enum ships_are { SHIPS_HIDDEN, SHIPS_SHOWN };

struct grid grid_of(const struct board *board, enum ships_are ships);

enum style grid_style(char mark);

#endif
