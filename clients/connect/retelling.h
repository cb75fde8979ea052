/* The rounds of a game of Battleship, told to a bot that came late and fires in another order. A
 * ship sinks, for that bot, when it has fired at all of the ship's cells. */
#ifndef CLIENTS_CONNECT_RETELLING_H
#define CLIENTS_CONNECT_RETELLING_H

#include "protocol/base/buffer.h"
#include "protocol/rules/fleet.h"

struct retold_round {
    int number; /* from 1; 0 if nobody has fired at this square */
    bool is_hit;
    char enemy[64]; /* the keys of the enemy's shot */
};

/* Starts zeroed. */
struct retelling {
    struct retold_round rounds[BOARD_SQUARES]; /* by square */
    int count;
    unsigned sunk; /* a set of ships */
    int sunk_at[SHIP_COUNT];
    struct squares told;
    unsigned told_sunk;
};

/* Takes the next round, from a ROW of HISTORY or the reply to FIRE. */
void retelling_add(struct retelling *retelling, struct text line);

/* Adds the reply to a FIRE at a square whose round is known. */
void retelling_tell(struct retelling *retelling, int square, const char *state, struct buffer *out);

#endif
