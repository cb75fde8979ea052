/* What both games have: places on a grid, sides, and a state. */
#ifndef PROTOCOL_RULES_COMMON_H
#define PROTOCOL_RULES_COMMON_H

#include <stdbool.h>

/* For a rare case, so that the usual one beside it need not save registers for it. */
#define OUT_OF_LINE __attribute__((noinline))

/* Counted from 0. */
struct location {
    int row;
    int column;
};

/* A game's seats. A lone player has the first, and the computer the second. */
enum side { FIRST_SIDE, SECOND_SIDE, SIDE_COUNT };

/* As one side sees it. */
enum game_state { STATE_PLACING, STATE_PLAYING, STATE_WON, STATE_LOST, STATE_DRAW };
enum { STATE_COUNT = STATE_DRAW + 1 };

enum ending { ENDING_NONE, ENDING_SUNK, ENDING_RESIGNED, ENDING_TIMEOUT, ENDING_COUNT };

/* For sets of sides. */
static inline unsigned side_bit(int side)
{
    return 1U << (unsigned)side;
}

static inline bool state_is_over(enum game_state state)
{
    return state >= STATE_WON;
}

#endif
