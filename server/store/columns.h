/* Fleets, shots and robots as the columns of schema.sql. Readers refuse what no game could hold. */
#ifndef SERVER_STORE_COLUMNS_H
#define SERVER_STORE_COLUMNS_H

#include "protocol/base/text.h"
#include "protocol/rules/board.h"
#include "protocol/rules/robots.h"

struct column {
    size_t length;
    char bytes[BOARD_SQUARES];
};

void write_fleet(struct column *column, const struct fleet *fleet);
bool read_fleet(struct text text, struct fleet *fleet);

/* Shots that, fired again in this order, give the same board. */
void write_shots(struct column *column, const struct board *board);
/* Fires them at a board that has only its fleet. */
bool read_shots(struct text text, struct board *board);

/* Whether these bytes are no more squares than a game has rounds. */
bool are_squares(struct text text);

void write_robots(struct column *column, const struct robot robots[ROBOT_COUNT]);
bool read_robots(struct text text, struct robot robots[ROBOT_COUNT]);

#endif
