/* Plays a tournament's games, `jobs` at a time, in one poll loop. */
#ifndef CLIENTS_ARENA_RUNNER_H
#define CLIENTS_ARENA_RUNNER_H

#include "clients/arena/internal.h"
#include "clients/arena/seat.h"

enum { RUN_COMPLETE = 0, RUN_BROKEN = -1 };

/* Returns one of those, or the signal that interrupted it. What broke has been said on stderr.
 * No bot is left running. */
int run_tournament(struct venue *venue, struct game_log *log);

#endif
