/* What a player has been told: all that a strategy is given. It holds no pointer, and no ship's
 * position that was not told, so there is nothing to peek at. */
#ifndef PROTOCOL_STRATEGY_KNOWLEDGE_H
#define PROTOCOL_STRATEGY_KNOWLEDGE_H

#include "protocol/games/battleship/battleship.h"

/* Chances go from 0 to this. */
enum { CERTAIN = 1 << 16 };

struct knowledge {
    struct rules rules;
    struct squares fired;
    struct fleet sunk; /* the ships whose cells were told */
    int shot_count;
    int run; /* under TURN_AGAIN, the hits since the latest miss */
    int hit_count;
    struct shot hits[MOST_FLEET_SQUARES]; /* as told, in the order fired */
};

void knowledge_start(struct knowledge *knowledge, const struct rules *rules);

/* `shot` is as told. A ship's cells, where those are told, are for the caller to put in `sunk`. */
void knowledge_add(struct knowledge *knowledge, struct shot shot);

/* These two are the only doors from a game to a strategy. The first adds what the rules tell of a
 * board's last shot, and the second starts with all that a side's fallen shots have told. */
void knowledge_learn(struct knowledge *knowledge, const struct board *board);
void knowledge_of(struct knowledge *knowledge, const struct record *record, int side);

#endif
