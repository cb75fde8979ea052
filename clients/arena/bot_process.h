/* A running bot. A supervisor process stands between it and the arena, and kills all that the bot
 * started as soon as the bot ends, is stopped, or the arena dies, even by SIGKILL. */
#ifndef CLIENTS_ARENA_BOT_PROCESS_H
#define CLIENTS_ARENA_BOT_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

enum { BOT_WAS_STOPPED = -1, BOT_NOT_EXECUTABLE = 126, BOT_NOT_FOUND = 127, BOT_SIGNALLED = 128 };

struct bot_process {
    pid_t supervisor; /* 0 when there is no bot */
    int input;        /* the bot's stdin and stdout; neither blocks */
    int output;
};

/* `command` is a built-in bot, the path of an executable, or else a shell command line.
 * False, with errno set, if the system refuses. */
bool bot_process_start(struct bot_process *process, const char *command);

/* Closes its input and, with `grace`, gives it a moment to end by itself. Returns its exit code
 * as a shell would give it, or BOT_WAS_STOPPED. Nothing of it runs any more by then. */
int bot_process_stop(struct bot_process *process, bool grace);

#endif
