/* A bot under bubblewrap: no network, no other processes, a read-only system and own folder, a
 * private /tmp, and no sight of the other bots or of the run's files. */
#ifndef CLIENTS_ARENA_SANDBOX_H
#define CLIENTS_ARENA_SANDBOX_H

#include <stdbool.h>

struct sandbox;

/* The sandbox of commands[own]. `secrets` ends with NULL, and names files and folders to keep out
 * of sight, which need not exist yet. Exits with EXIT_USAGE and a message if that is impossible. */
struct sandbox *sandbox_plan(const char *const *commands, int count, int own,
                             const char *const *secrets);

/* Runs `true` in it. False after a message on stderr. */
bool sandbox_check(const struct sandbox *sandbox);

/* Replaces this process with the command, in the sandbox. Returns only on failure, with errno. */
void sandbox_exec(const struct sandbox *sandbox, const char *command);

/* Accepts NULL. */
void sandbox_free(struct sandbox *sandbox);

#endif
