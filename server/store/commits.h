/* Transactions, and what must hold before one counts as stored. */
#ifndef SERVER_STORE_COMMITS_H
#define SERVER_STORE_COMMITS_H

#include "server/store/sql.h"

/* Changes between these two are stored all together or not at all. `store_end` commits them if
 * `keep` is true, and returns whether that worked. */
bool store_begin(struct store *store);
bool store_end(struct store *store, bool keep);

/* Whether a restart would find all that has been committed. Ask before telling anyone of a commit,
 * and once a second besides, since it also looks after the log. It never waits for a lock. */
bool store_confirm(struct store *store, micros now);

#endif
