/* Whether the files that are open are still those that a restart would open. SQLite's own
 * SQLITE_FCNTL_HAS_MOVED sees neither a link that is re-pointed, nor the log, nor a file that is
 * overwritten in place. */
#ifndef SERVER_STORE_IDENTITY_H
#define SERVER_STORE_IDENTITY_H

#include "server/store/sql.h"

/* Call it once SQLite has opened the log. */
bool identity_record(struct store *store);

/* The quick part of identity_check: true if the file and its log stand where they stood. */
bool identity_looks_unchanged(const struct store *store);

/* True if all is in place. Logs each change, with what to do about it. */
bool identity_check(struct store *store);

#endif
