/* The descendants of the calling process, as Linux's /proc shows them. Elsewhere it sees none. */
#ifndef CLIENTS_ARENA_PROCESS_TREE_H
#define CLIENTS_ARENA_PROCESS_TREE_H

#include <stdbool.h>

#ifdef __linux__
#define PROCESS_TREE_IS_VISIBLE true
#else
#define PROCESS_TREE_IS_VISIBLE false
#endif

/* Whether together they hold more resident memory than that. A shared page counts once. */
bool process_tree_exceeds(int megabytes);

/* Kills and reaps them all. The caller is a subreaper, so orphans come to it. */
void process_tree_kill(void);

#endif
