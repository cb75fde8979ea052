/* One shot of a record, in 16 bits. The data file has them as they are, so the layout is fixed. */
#ifndef PROTOCOL_RULES_MOVE_H
#define PROTOCOL_RULES_MOVE_H

#include "protocol/rules/squares.h"

#include <stdint.h>

struct move {
    uint16_t bits;
};

enum { MOVE_SIDE_AT = 10, MOVE_OPENS_AT = 11, MOVE_OUTCOME_AT = 12 };

/* A round has as many shots as follow its opening one.
 * `outcome` is an enum robot_outcome: Battleship's follow from the fleets, and are left at 0. */
static inline struct move move_of(int square, int side, bool opens_round, int outcome)
{
    return (struct move){(uint16_t)(square | side << MOVE_SIDE_AT | opens_round << MOVE_OPENS_AT |
                                    outcome << MOVE_OUTCOME_AT)};
}

static inline int move_square(struct move move)
{
    return move.bits & ((1 << MOVE_SIDE_AT) - 1);
}

static inline struct location move_location(struct move move)
{
    return square_location(move_square(move));
}

static inline int move_side(struct move move)
{
    return move.bits >> MOVE_SIDE_AT & 1;
}

static inline bool move_opens_round(struct move move)
{
    return move.bits >> MOVE_OPENS_AT & 1;
}

static inline int move_outcome(struct move move)
{
    return move.bits >> MOVE_OUTCOME_AT;
}

#endif
