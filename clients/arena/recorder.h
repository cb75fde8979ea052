/* Keeps what is wanted of settled games, and frees their moves: the log gets all, and the page
 * each bot's best and worst. */
#ifndef CLIENTS_ARENA_RECORDER_H
#define CLIENTS_ARENA_RECORDER_H

#include "clients/arena/game_log.h"
#include "clients/common/json.h"

/* A game that stands out. */
struct highlight {
    json_t *line; /* as the log has it; NULL if there is none */
    int merit;
};

/* Zeroed, it keeps nothing. */
struct game_recorder {
    struct game_log log;
    bool keeps_highlights;
    struct highlight best[BOT_LIMIT];
    struct highlight worst[BOT_LIMIT];
    int recorded; /* games, from the first */
};

/* Records the games that can be. A game waits while its seed could help a bot that has yet to play
 * with it, and while one of its bots may prove unable to start. False if the log fails. */
bool game_recorder_catch_up(struct game_recorder *recorder, struct tournament *tournament);

/* Likewise once the run is over, when nothing waits. */
bool game_recorder_finish(struct game_recorder *recorder, struct tournament *tournament);

void game_recorder_close(struct game_recorder *recorder);

#endif
