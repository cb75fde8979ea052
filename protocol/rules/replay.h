/* Plays a Battleship record again, a round at a time. */
#ifndef PROTOCOL_RULES_REPLAY_H
#define PROTOCOL_RULES_REPLAY_H

#include "protocol/rules/record.h"

struct replay {
    const struct record *record;
    int next_move;
    struct battleship game; /* as it stood after the latest round */
};

/* Starts after the rounds whose order is lost. */
void replay_start(struct replay *replay, const struct record *record);

/* False if no round is left. A shot that was never answered is no round. */
bool replay_next_round(struct replay *replay);

#endif
