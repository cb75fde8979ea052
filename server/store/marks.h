/* Ties the write-ahead log to the state of the file that it continues, which SQLite does not do.
 *
 * The mark is the schema cookie on page 1. Each time the log starts over, page 1 is written to it
 * twice: with the mark that the file has, and with a new random one, which the next checkpoint
 * brings to the file. So the file's mark is always in its own log, and that of an older copy is
 * not. Nor is that of a fresh copy, since `.backup` gives it a cookie of its own, and what VACUUM
 * INTO writes is not in WAL mode. */
#ifndef SERVER_STORE_MARKS_H
#define SERVER_STORE_MARKS_H

#include "server/store/sql.h"

/* Before SQLite opens the file: false if the log beside it is not its own. */
bool marks_check_log(struct store *store);

/* For a file that is new: keeps a log that SQLite would delete, under another name. */
bool marks_set_orphan_aside(struct store *store);

/* Marks the log, unless that has been done. If it cannot, the next call tries again. */
void marks_renew(struct store *store);

/* False if the open file has been overwritten. */
bool marks_match_file(struct store *store);

#endif
