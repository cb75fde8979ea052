/* A progress bar, if standard error is a terminal. */
#ifndef CLIENTS_ARENA_PROGRESS_H
#define CLIENTS_ARENA_PROGRESS_H

#include "protocol/base/base.h"

struct progress {
    micros next_drawing; /* NEVER if there is no terminal */
};

struct progress progress_start(void);

/* Draws it ten times a second at most. */
void progress_draw(struct progress *progress, int done, int total);
void progress_erase(const struct progress *progress);

#endif
