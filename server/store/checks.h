/* Telling a database that is sound, and of a version that we read, from one that is not. */
#ifndef SERVER_STORE_CHECKS_H
#define SERVER_STORE_CHECKS_H

#include "server/store/sql.h"

/* Checks the version, and that the tables are there; if `thoroughly`, or before a conversion, also
 * the structure of every page. Writes nothing. */
bool checks_pass(struct store *store, bool thoroughly);

/* Compares the small tables with their indexes, and rebuilds those that differ. */
bool checks_mend_indexes(struct store *store);

#endif
