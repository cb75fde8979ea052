/* Ties the file and its write-ahead log to each other, which SQLite does not do.
 *
 * The mark is the schema cookie on page 1. It has a random tag, and a flag that says that the file
 * needs its log. Before each checkpoint we write a new tag with the flag set, which the checkpoint
 * brings to the file. After it we write the same tag with the flag clear, which only the log has.
 *
 * - A served file therefore asks for its log, until SQLite folds that in and so clears the flag.
 *   Only a crash during a checkpoint leaves a log that does not clear it.
 * - The file's tag is always in its own log, and that of an older copy is not. Nor is that of a
 * fresh copy, since `.backup` gives it a cookie of its own, and what VACUUM INTO writes is not in
 * WAL mode. */
#ifndef SERVER_STORE_MARKS_H
#define SERVER_STORE_MARKS_H

#include "server/store/sql.h"

/* Before SQLite opens the file: false if the log beside it is not its own. */
bool marks_check_log(struct store *store);

/* Likewise false if the file asks for its log, and has none. */
bool marks_check_log_is_there(struct store *store);

/* For a file that is new: keeps a log that SQLite would delete, under another name. */
bool marks_set_orphan_aside(struct store *store);

/* Call these two before and after a checkpoint. If marks_clear fails, its next call tries again. */
bool marks_set(struct store *store);
void marks_clear(struct store *store);

/* Sets the flag in a file that has lost it to a checkpoint with no marks_set before it. */
void marks_keep_set(struct store *store);

/* False if the open file has been overwritten. */
bool marks_match_file(struct store *store);

#endif
