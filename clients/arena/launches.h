/* How each bot of a run is started: in which sandbox, and where its standard error goes. */
#ifndef CLIENTS_ARENA_LAUNCHES_H
#define CLIENTS_ARENA_LAUNCHES_H

#include "clients/arena/bot_process.h"
#include "clients/arena/tournament.h"

#include <limits.h>

struct stderr_path {
    char text[PATH_MAX + NAME_MAX];
};

struct launches {
    struct bot_launch of[BOT_LIMIT]; /* but for the seed */
    struct sandbox *sandboxes[BOT_LIMIT];
    int count;
};

/* `stderr_folder` may be NULL. No sandboxed bot sees the `secrets`, which end in NULL. It exits
 * with a message if either cannot be set up. */
void launches_prepare(struct launches *launches, const struct tournament *tournament,
                      const char *stderr_folder, const char *const *secrets);

/* The bot's file in the folder of --stderr. */
struct stderr_path launches_stderr_path(const struct tournament *tournament, int bot,
                                        const char *folder);

/* Empties the standard error of each bot that has no games from an earlier run. */
void launches_clear_old_errors(const struct launches *launches,
                               const struct tournament *tournament);

void launches_free(struct launches *launches);

#endif
