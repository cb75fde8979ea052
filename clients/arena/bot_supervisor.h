/* The process that starts a bot, holds it to its limits, and ends all that the bot started. */
#ifndef CLIENTS_ARENA_BOT_SUPERVISOR_H
#define CLIENTS_ARENA_BOT_SUPERVISOR_H

#include <signal.h>
#include <stdint.h>

enum {
    BOT_OVER_MEMORY = -2,
    BOT_WAS_STOPPED = -1,
    BOT_NOT_EXECUTABLE = 126,
    BOT_NOT_FOUND = 127,
    BOT_SIGNALLED = 128,
};

/* Orders to a supervisor. The second is queued, with the grace in milliseconds as its value. */
enum { SUPERVISOR_STOP_NOW = SIGTERM, SUPERVISOR_STOP_SOON = SIGUSR1 };

/* A built-in bot is neither sandboxed nor limited. */
struct bot_launch {
    const char *command;           /* a built-in bot, an executable's path, or a shell's line */
    uint32_t seed;                 /* becomes $GRIDFIRE_BOT_SEED */
    const struct sandbox *sandbox; /* or NULL */
    int memory_mb;                 /* resident, with all its descendants; 0: no limit */
    int stderr_file;               /* opened with O_APPEND, or -1 for the arena's own stderr */
};

/* For a new child of `arena`, with every signal blocked. `output` is both ends of a pipe. */
_Noreturn void bot_supervisor_run(const struct bot_launch *launch, pid_t arena, int input,
                                  const int output[2]);

/* The bot's end, as one of the codes above or its own, from the supervisor's wait status. */
int bot_supervisor_result(int status);

#endif
