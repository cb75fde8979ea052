/* The SQLite database: the --data file, or without one a database in memory, which holds only
 * scores and results. README.md is its manual. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include "protocol/base/clock.h"

#include <stdbool.h>

struct store;

/* Opens or creates the file, or with a NULL path a database in memory. A file that must not be
 * used is left as it is. Returns NULL, after a message on stderr, if it fails. */
struct store *store_open(const char *path, bool sync);

/* Call it once all that is in the file has been found sound. Until then, nothing is written. */
bool store_accept(struct store *store);

/* Takes NULL too. If the file has been deleted, it writes a rescue copy first. */
void store_close(struct store *store);

/* Changes between these two are stored all together or not at all. `store_end` commits them if
 * `keep` is true, and returns whether that worked. */
bool store_begin(struct store *store);
bool store_end(struct store *store, bool keep);

/* Whether a restart would find all that has been committed. Ask before telling anyone of a commit,
 * and once a second besides, since it also looks after the log. It never waits for a lock. */
bool store_confirm(struct store *store, micros now);

/* Why the last call on the store failed. */
const char *store_problem(const struct store *store);

#endif
