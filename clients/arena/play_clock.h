/* The clock that the bots are timed by. It stands still whenever the arena does: stopped by
 * Ctrl-Z, suspended with the machine, or waiting for a bot to exit. */
#ifndef CLIENTS_ARENA_PLAY_CLOCK_H
#define CLIENTS_ARENA_PLAY_CLOCK_H

#include "protocol/base/base.h"

/* It must be read this often, since it takes a much longer gap for a pause. */
#define PLAY_CLOCK_TICK (50 * MILLISECOND)

micros play_clock_now(void);

#endif
