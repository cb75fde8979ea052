/* What both games have: places on a square grid, and a state. */
#ifndef PROTOCOL_RULES_COMMON_H
#define PROTOCOL_RULES_COMMON_H

#include <stdbool.h>

/* Counted from 0. */
struct location {
    int row;
    int column;
};

enum game_state { STATE_PLACING, STATE_PLAYING, STATE_WON, STATE_LOST, STATE_DRAW };

static inline bool location_within(struct location location, int side)
{
    return location.row >= 0 && location.row < side && location.column >= 0 &&
           location.column < side;
}

static inline bool state_is_over(enum game_state state)
{
    return state >= STATE_WON;
}

#endif
