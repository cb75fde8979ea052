/* What the file remembers of the options that it was served with, so that a start which leaves one
 * out destroys nothing, and lets no stranger in. */
#ifndef SERVER_STORE_REMEMBERED_H
#define SERVER_STORE_REMEMBERED_H

#include "server/accounts/accounts.h"
#include "server/store/sql.h"

/* For a bound that the command line did not give. */
#define NOT_GIVEN SIZE_MAX

#define ARCHIVE_OPTION "archive"
#define KEEP_GAMES_OPTION "keep-games"

enum { ARCHIVE_IN_FILE = 100000, GAMES_KEPT_IN_FILE = 2000000 };

/* Among the repairs of a start. */
bool remembered_set_bound(struct store *store, const char *option, size_t bound);

/* At the start. A `*bound` that is given is stored under the option's name. Otherwise it becomes
 * the stored one, or else `usual`. */
bool remembered_bound(struct store *store, const char *option, size_t usual, size_t *bound);

/* Replaces the names that have owners. With a data file, it belongs in a transaction. */
bool remembered_set_owners(struct store *store, const struct accounts *accounts);

/* Gives accounts that are still empty one for each of those names, which no key opens. */
bool remembered_load_owners(struct store *store, struct accounts *accounts);

#endif
