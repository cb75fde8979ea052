/* What a player has been told: all that a strategy is given. It holds no fleet and no pointer,
 * so there is nothing to peek at. */
#ifndef PROTOCOL_STRATEGY_KNOWLEDGE_H
#define PROTOCOL_STRATEGY_KNOWLEDGE_H

#include "protocol/rules/board.h"

/* Starts zeroed. */
struct knowledge {
    struct squares fired;
    int hit_count;
    struct hit {
        int square;
        int sank;          /* the ship, or NO_SHIP */
    } hits[FLEET_SQUARES]; /* in the order fired */
};

/* What whoever fires at `board` has been told. This is the one door from a board to a strategy. */
struct knowledge knowledge_of(const struct board *board);

static inline void knowledge_add_miss(struct knowledge *knowledge, int square)
{
    squares_add(&knowledge->fired, square);
}

static inline void knowledge_add_hit(struct knowledge *knowledge, int square, int sank)
{
    squares_add(&knowledge->fired, square);
    if (knowledge->hit_count < FLEET_SQUARES)
        knowledge->hits[knowledge->hit_count++] = (struct hit){square, sank};
}

static inline struct squares knowledge_unknown(const struct knowledge *knowledge)
{
    return squares_without(ALL_SQUARES, knowledge->fired);
}

#endif
