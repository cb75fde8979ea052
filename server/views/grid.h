/* A board as characters, for STATUS and for pictures. */
#ifndef SERVER_VIEWS_GRID_H
#define SERVER_VIEWS_GRID_H

#include "protocol/rules/board.h"
#include "protocol/wire/reply.h"

/* At Battleship, '.' is untouched and 'o' a miss. A hit is 'x', or where the ship is known, its
 * letter in lower case; an intact part of a shown ship is its capital. */
struct grid {
    int rows;
    int columns;
    int marked; /* the square to draw in brackets, or NO_SQUARE */
    char marks[SQUARE_LIMIT];
};

/* Hidden ships are still known as far as the rules tell them. */
enum ships_are { SHIPS_HIDDEN, SHIPS_SHOWN };

/* All '.'. */
void grid_start(struct grid *grid, const struct rules *rules);

void grid_of(struct grid *grid, const struct rules *rules, const struct board *board,
             enum ships_are ships);

/* As a key, with '/' between its rows. */
void grid_write(struct reply *reply, const char *key, const struct grid *grid);

enum style grid_style(char mark);

/* A row of it, or its columns' numbers, with the codes of its colours. */
struct grid_line {
    char text[LARGEST_SIDE * 24];
    int width; /* on the screen */
};

/* A grid too wide for three characters a cell has two, with no brackets, and a line more of
 * numbers: `tens` asks for that, which is empty otherwise. */
struct grid_line grid_numbers(const struct grid *grid, bool tens);
struct grid_line grid_row(const struct reply *reply, const struct grid *grid, int row,
                          enum style (*style_of)(char mark));

/* The whole grid, in 80 columns. */
void grid_draw(struct reply *reply, const struct grid *grid, enum style (*style_of)(char mark));

#endif
