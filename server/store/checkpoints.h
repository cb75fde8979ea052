/* Folds the write-ahead log into the file. SQLite would try that at every commit while a reader is
 * in the way, and would write to a file that is no longer ours. Nothing here waits for a lock. */
#ifndef SERVER_STORE_CHECKPOINTS_H
#define SERVER_STORE_CHECKPOINTS_H

#include "server/store/sql.h"

/* Takes over from SQLite, and owes a first checkpoint. */
void checkpoints_start(struct store *store);

/* Makes one if it is due. Call it only while the file is in place. */
void checkpoints_tend(struct store *store, micros now);

/* Folds in what it safely can, so that the open file is whole without its log, wherever it is. */
void checkpoints_salvage(struct store *store);

#endif
