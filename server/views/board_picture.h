/* Two Battleship boards, for a player or a spectator: side by side, or where 80 columns are too few
 * for that, one above the other. */
#ifndef SERVER_VIEWS_BOARD_PICTURE_H
#define SERVER_VIEWS_BOARD_PICTURE_H

#include "protocol/rules/battleship.h"
#include "server/views/grid.h"

struct drawn_board {
    const char *title;
    const struct board *board;
    enum ships_are ships;
    const char *footer; /* NULL for its ships afloat */
};

void draw_two_boards(struct reply *reply, const struct rules *rules,
                     const struct drawn_board boards[2]);

/* As "Ann fired: A1 miss, B2 sank the frigate." Nothing if the side has no shot in that round. */
void tell_turn(struct reply *reply, const struct rules *rules, const char *subject,
               const struct round *round, int side);

struct shot_words {
    char text[40];
};

/* As "hit", "hit the frigate" or "sank the frigate": no more than the rules tell. */
struct shot_words shot_words(const struct rules *rules, struct shot shot);

#endif
