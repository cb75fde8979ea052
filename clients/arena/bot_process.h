/* A running bot. A supervisor process stands between it and the arena, and kills all that the bot
 * started as soon as the bot ends, is stopped, or the arena dies, even by SIGKILL. */
#ifndef CLIENTS_ARENA_BOT_PROCESS_H
#define CLIENTS_ARENA_BOT_PROCESS_H

#include "clients/arena/bot_supervisor.h"
#include "protocol/base/base.h"

#include <stdbool.h>
#include <sys/types.h>

struct bot_process {
    pid_t supervisor; /* 0 when there is no bot */
    int input;        /* the bot's stdin and stdout; neither blocks */
    int output;
    int orders; /* to the supervisor */
};

/* False, with errno set, if the system refuses. */
bool bot_process_start(struct bot_process *process, const struct bot_launch *launch);

/* Closes its input, which becomes -1, and gives it `grace` to end by itself, without waiting.
 * What it prints from then on is dropped. Does nothing the second time, or if there is no bot. */
void bot_process_dismiss(struct bot_process *process, micros grace);

/* Dismisses it unless that was done, and waits; a `grace` of 0 kills at once in either case.
 * Returns its exit code as a shell would give it, BOT_WAS_STOPPED or BOT_OVER_MEMORY. Nothing of
 * it runs any more by then. */
int bot_process_stop(struct bot_process *process, micros grace);

#endif
