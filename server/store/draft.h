/* A private copy of a database under a temporary name, which gets its real name only once it is
 * whole and on the disk. What fails says why on stderr. */
#ifndef SERVER_STORE_DRAFT_H
#define SERVER_STORE_DRAFT_H

#include "server/store/paths.h"
#include "server/store/sql.h"

struct contents {
    int games; /* as INFO counts them: one for each id that can be resumed */
    int scores;
    int results;
};

struct draft {
    struct path path;
    int file; /* -1 if there is none */
    bool is_installed;
    struct contents contents; /* once it is filled */
};

/* Makes an empty one, named `beside` + `suffix`, which must end in XXXXXX. Only sets errno. */
bool draft_create(struct draft *draft, const char *beside, const char *suffix);

/* Fills it with the state of `source` at one moment. */
bool draft_fill(struct draft *draft, struct store *source);

/* Puts it in the place of `target`, and removes that file's log. The target must be locked. */
bool draft_install(struct draft *draft, const char *target);

/* Removes it, unless it has been installed. */
void draft_discard(struct draft *draft);

/* Saves a store whose file has been deleted, as near to that as it can, and logs where. */
void draft_rescue(struct store *store);

/* If the store has no games, logs each rescue copy that stands beside it. */
void draft_mention_rescues(struct store *store);

#endif
