/* Who takes part: bots from the command line, and from --roster. Both exit on what will not do. */
#ifndef CLIENTS_ARENA_ROSTER_H
#define CLIENTS_ARENA_ROSTER_H

#include "clients/arena/tournament.h"

void roster_add_command(struct tournament *tournament, const char *command);
void roster_add_file(struct tournament *tournament, const char *path);

/* Frees the names and commands. */
void roster_free(struct tournament *tournament);

#endif
