/* How a round of Battleship is told: to FIRE, in HISTORY and WATCH, and in STATUS. Where a side has
 * several shots in a round, a key that tells of them is a list. */
#ifndef SERVER_VIEWS_ROUND_REPLIES_H
#define SERVER_VIEWS_ROUND_REPLIES_H

#include "protocol/rules/replay.h"
#include "protocol/wire/reply.h"

/* The reply to FIRE, without its ending. */
void write_fire_reply(struct reply *reply, const struct record *record, int side);

/* The ROWs of HISTORY for the replay's latest round. Returns how many. */
int write_round_rows(struct reply *reply, const struct replay *replay, int side);

/* The keys `last` to `last_enemy_cell`, for a replay that has been played to its end. */
void write_last_round(struct reply *reply, const struct replay *replay, int side);

/* The key `due`, if the game is played in salvos. */
void write_shots_due(struct reply *reply, const struct battleship *game, int side);

/* Appends a ship's cells to a list. */
void add_ship_cells(struct reply *reply, const struct rules *rules, const struct fleet *fleet,
                    int ship);

#endif
