/* Plays a Battleship record again, a round at a time, as far as one side knows it. */
#ifndef PROTOCOL_RULES_REPLAY_H
#define PROTOCOL_RULES_REPLAY_H

#include "protocol/rules/record.h"

/* In place of a side: one who knows only the rounds that have fallen. */
enum { ONLOOKER = SIDE_COUNT };

/* It must not be copied, since its boards point into it. */
struct replay {
    const struct record *record;
    int side;
    int next_move;
    struct battleship game; /* as it stood after the latest round */
    struct round round;     /* that one; it has no shots before the first */
    uint64_t words[SIDE_COUNT * BOARD_WORDS];
};

void replay_start(struct replay *replay, const struct record *record, int side);

/* False if no round is left. Of a round that is still open, it gives only the hits that the side
 * has been foretold. */
bool replay_next_round(struct replay *replay);

/* Starts, and plays all rounds. */
void replay_all(struct replay *replay, const struct record *record, int side);

/* The game with those hits on its board. It is the record's own if there are none. */
const struct battleship *replay_as_known(struct replay *scratch, const struct record *record,
                                         int side);

#endif
