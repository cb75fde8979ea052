/* The computer opponents that a server offers, by name. */
#ifndef SERVER_OPPONENTS_OPPONENTS_H
#define SERVER_OPPONENTS_OPPONENTS_H

#include "protocol/wire/refusal.h"
#include "server/opponents/folder.h"
#include "server/opponents/opponent.h"

struct opponents {
    const char *config_path; /* or NULL */
    struct folder folder;    /* its path may be NULL */
    struct spare_fd spare;   /* lets games start when connections have taken every descriptor */
    struct config_file file;
    /* A config is read for each game, but parsed only if it differs from the last sound one. */
    struct {
        struct opponent *opponent; /* or NULL */
        struct config_text text;
        bool is_fresh; /* its file was read later than any input came */
    } last;
};

typedef void opponents_visitor(void *context, const char *name, const char *kind);

void opponents_open(struct opponents *opponents, const char *config_path, const char *folder);
void opponents_close(struct opponents *opponents);

/* Call it between receiving commands and running them, since their sender may just have changed a
 * file, and whenever time has passed. Commands that arrived together need only one reading. */
static inline void opponents_note_input(struct opponents *opponents)
{
    opponents->last.is_fresh = false;
}

const char *opponents_default(const struct opponents *opponents);

/* Calls `visit` for each opponent: the built-in ones, then the folder's. */
void opponents_list(struct opponents *opponents, opponents_visitor *visit, void *context);

/* Finds the opponent for a new game, reading its file afresh. An empty name stands for the default.
 * The result lasts until the next call, unless it is shared. NULL is a refusal. */
struct opponent *opponents_load(struct opponents *opponents, const struct name *name,
                                struct refusal *why);

#endif
