/* How cells are spelled. Whether one is on the board is for the rules to say. */
#ifndef PROTOCOL_WIRE_CELL_H
#define PROTOCOL_WIRE_CELL_H

#include "protocol/base/base.h"

/* Counted from 0, so B3 is {1, 2}. A number too large for any board is capped. */
struct cell {
    int row;
    int column;
};

struct cell_name {
    char text[4];
};

/* Consumes one of B3, B,3, 2,3, (B,3) or (B, 3), and nothing if there is none. */
bool cell_take(struct text *rest, struct cell *cell);

/* Consumes what may stand between two cells of a list: blanks and one comma. */
void cell_skip_separator(struct text *rest);

/* Reads a text that is just one cell, where B 3, 2 3 and 3B are clear too. */
bool cell_parse_alone(struct text text, struct cell *cell);

/* Spells a cell that is on a board. */
struct cell_name cell_name(struct cell cell);

#endif
