/* The SQLite database: the --data file, or without one a database in memory, which holds only
 * scores and results. README.md is its manual. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include "server/store/sql.h"

/* Opens or creates the file, or with a NULL path a database in memory. A file that must not be
 * used is left as it is. Returns NULL, after a message on stderr, if it fails. */
struct store *store_open(const char *path, bool sync);

/* Locks an open data file against other servers. False with EWOULDBLOCK in errno if one has it. */
bool store_claim(int file);

/* What to do with a file that was moved or copied without its write-ahead log. */
enum missing_log { REFUSE_MISSING_LOG, ACCEPT_MISSING_LOG };

/* Opens a file that exists and is sound, and that a server may have open too. It fails as
 * store_open does. */
struct store *store_open_to_read(const char *path, enum missing_log missing_log);

/* Call it once all that is in the file has been found sound. Until then, nothing is written. */
bool store_accept(struct store *store);

/* Takes NULL too. If the file has been deleted, it writes a rescue copy first. */
void store_close(struct store *store);

#endif
