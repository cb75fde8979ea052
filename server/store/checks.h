/* Telling a database that is sound, and of a version that we read, from one that is not. */
#ifndef SERVER_STORE_CHECKS_H
#define SERVER_STORE_CHECKS_H

#include "server/store/sql.h"

/* Checks the version, the structure of every page, and that the tables are there. Writes nothing.
 */
bool checks_pass(struct store *store);

/* Compares the small tables with their indexes, and rebuilds those that differ. */
bool checks_mend_indexes(struct store *store);

#endif
