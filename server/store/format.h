/* Gives a database the current format. Nothing else reads the older ones. */
#ifndef SERVER_STORE_FORMAT_H
#define SERVER_STORE_FORMAT_H

#include "server/store/sql.h"

enum { FORMAT_VERSION = 5 };

/* For an empty database. */
bool format_create(struct store *store);

/* Converts one of an earlier version, in a transaction that it leaves open: the file is as it was
 * until format_commit, and closing it before that undoes the work. */
bool format_convert(struct store *store);

/* How many ids can be resumed, in a database of any version. It may leave a transaction open, which
 * closing undoes. */
bool format_count_games(struct store *store, int *count);

/* Commits a conversion, and the other repairs of a start. */
bool format_commit(struct store *store);

#endif
