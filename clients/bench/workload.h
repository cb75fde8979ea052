/* What the load generator says to each kind of server. Every command gets one line back. */
#ifndef CLIENTS_BENCH_WORKLOAD_H
#define CLIENTS_BENCH_WORKLOAD_H

#include "clients/common/link.h"

enum { CYCLE_LIMIT = 42, COMMAND_LIMIT = 94, SHOTS_IN_A_GAME = 40 };

struct target {
    const char *name;
    bool is_gridfire;
    const char *setup;   /* sent first, or NULL */
    const char *command; /* repeated for ever; NULL for games of Battleship */
    const char *errors;  /* a reply that starts with one of these characters is an error */
};

/* Commands with their line endings, to be sent round and round. */
struct workload {
    const struct target *target;
    int length;
    char commands[CYCLE_LIMIT][COMMAND_LIMIT + sizeof "\n"];
};

/* NULL if there is no target of that name. */
const struct target *target_find(const char *name);

/* `options` is added to each NEW. */
void workload_init(struct workload *workload, const struct target *target, const char *options);

/* Gridfire's commands, with semicolons or line ends between them. False if there is none, or they
 * are too many or too long. */
bool workload_init_from(struct workload *workload, struct text commands);

/* Connects, and gets the connection ready for the commands. Exits if it cannot. */
void workload_connect(const struct target *target, struct link *link,
                      const struct address *address);

#endif
