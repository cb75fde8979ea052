/* A change to a game's row. It is made at once, or put off: it then rides in the journal, where it
 * costs its commit no page of its own, until a later commit makes many such changes together. */
#ifndef SERVER_STORE_ROW_CHANGES_H
#define SERVER_STORE_ROW_CHANGES_H

#include "server/store/archive.h"

/* The journal has these letters. */
enum row_change { ROW_SAVED = 'S', ROW_DROPPED = 'D', ROW_ARCHIVED = 'A' };

bool row_change_make(struct store *store, struct archive *archive, enum row_change change,
                     const struct row *row);

void row_change_put_off(struct buffer *rows, enum row_change change, const struct row *row);

/* At the start: makes the changes that were still put off when the server stopped. */
bool row_changes_recover(struct store *store, struct archive *archive);

#endif
