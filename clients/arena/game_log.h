/* --log: a JSON line for each game. A tournament reads its own lines back, to go on from them. */
#ifndef CLIENTS_ARENA_GAME_LOG_H
#define CLIENTS_ARENA_GAME_LOG_H

#include "clients/arena/tournament.h"

#include <stdio.h>

/* Zeroed, it logs nothing. */
struct game_log {
    FILE *file;
    char problem[256]; /* why the last call failed, as a sentence */
};

/* Restores the games in a tournament's log, and empties the log of a solo run. A file that
 * holds anything else is refused, untouched. */
bool game_log_open(struct game_log *log, const char *path, struct tournament *tournament);

bool game_log_add(struct game_log *log, const struct tournament *tournament,
                  const struct match *match);

void game_log_close(struct game_log *log);

#endif
