/* Where a game's boards and fleets go on the canvas. It gives up, in this order: wide cells, the
 * second board, lines of the log, and showing all rows at once. */
#ifndef CLIENTS_PLAY_BOARD_LAYOUT_H
#define CLIENTS_PLAY_BOARD_LAYOUT_H

#include "protocol/games/battleship/battleship.h"

/* Rows and columns of the canvas that the pages share. */
enum { PANEL_ROW = 1, LEFT_PANEL = 3, RIGHT_PANEL = 43 };
enum { RULE_ROW = 16, PROMPT_ROW = 22 };

enum { GRID_ROW = 3, LABEL_WIDTH = 2, NAMED_FLEET_ROWS = 3, LONGEST_BAR = 5, SIDE_LIST_WIDTH = 10 };

enum panel { OWN_PANEL, TARGET_PANEL, PANEL_COUNT };

struct board_layout {
    bool one_board;        /* at a time, with both fleets beside it */
    int left[PANEL_COUNT]; /* of the rows' letters */
    int cell_width, cell_height;
    int rows_shown;
    int side_column;              /* of what stands beside a single board */
    bool names_ships;             /* the lists under the boards have room for that */
    int ships_across, ship_width; /* in those lists, if not */
    int rule_row;                 /* above the log */
};

struct board_layout board_layout_for(const struct rules *rules, int width, int height);

/* The canvas on which nothing has to be given up. */
int board_layout_full_width(const struct rules *rules);
int board_layout_full_height(const struct rules *rules, int width);

#endif
