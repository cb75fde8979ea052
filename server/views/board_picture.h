/* Two Battleship boards side by side, for a player or a spectator. */
#ifndef SERVER_VIEWS_BOARD_PICTURE_H
#define SERVER_VIEWS_BOARD_PICTURE_H

#include "server/views/grid.h"

struct drawn_board {
    const char *title;
    const struct board *board;
    enum ships_are ships;
    const char *footer; /* NULL for its ships afloat */
};

void draw_two_boards(struct reply *reply, const struct drawn_board boards[2]);

#endif
