/* --log: a file with a JSON line for each game of the run. */
#ifndef CLIENTS_ARENA_GAME_LOG_H
#define CLIENTS_ARENA_GAME_LOG_H

#include "clients/arena/seeds.h"

#include <stdio.h>

/* After the log's path: where the games go that a later run cannot use. */
#define OLD_LOG_SUFFIX ".old"

/* Zeroed, it logs nothing. */
struct game_log {
    FILE *file;
    char problem[256]; /* why the last call failed, as a sentence */
};

/* Makes the file if there is none, and locks it. Close it either way. */
bool game_log_open(struct game_log *log, const char *path);

/* Restores its games and their seeds. A file that holds anything else is refused, untouched. */
bool game_log_resume(struct game_log *log, const char *path, struct tournament *tournament,
                     struct seeds *seeds);

bool game_log_add(struct game_log *log, const struct tournament *tournament,
                  const struct fixture *fixture);

void game_log_close(struct game_log *log);

#endif
