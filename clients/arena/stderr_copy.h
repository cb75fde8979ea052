/* Copies a bot's stderr from a pipe to its file, or to the arena's stderr, and never waits long. */
#ifndef CLIENTS_ARENA_STDERR_COPY_H
#define CLIENTS_ARENA_STDERR_COPY_H

#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

/* A file's size, with its last line, which says that the rest was left out. */
enum { STDERR_FILE_LIMIT = 1 << 20 };

/* The copy goes to the caller's own stderr. */
struct stderr_copy {
    int source;   /* does not block; -1 if there is none, or no more */
    bool bounded; /* the target is a file that other processes may append to as well */
    size_t length;
    char pending[PIPE_BUF];
};

/* What to poll for before the next step. */
struct pollfd stderr_copy_wants(const struct stderr_copy *copy);
void stderr_copy_step(struct stderr_copy *copy);

/* Copies what is left, once the bot has ended. */
void stderr_copy_finish(struct stderr_copy *copy);

#endif
