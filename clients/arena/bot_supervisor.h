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

enum { SUPERVISOR_STOP_NOW = SIGTERM };

/* A built-in bot is neither sandboxed nor limited. */
struct bot_launch {
    const char *command;           /* a built-in bot, an executable's path, or a shell's line */
    uint32_t seed;                 /* becomes $GRIDFIRE_BOT_SEED */
    const struct sandbox *sandbox; /* or NULL */
    int memory_mb;                 /* resident, with all its descendants; 0: no limit */
    int stderr_file;               /* opened with O_APPEND, or -1 for the arena's own stderr */
};

/* For a new child, with every signal blocked. `output` is both ends of a pipe. `orders` was opened
 * after those: a `micros` sent on it is the bot's time to end by itself, and its close ends the bot
 * at once. */
_Noreturn void bot_supervisor_run(const struct bot_launch *launch, int input, const int output[2],
                                  int orders);

/* The bot's end, as one of the codes above or its own, from the supervisor's wait status. */
int bot_supervisor_result(int status);

#endif
