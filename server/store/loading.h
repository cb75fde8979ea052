/* Fills the table of games from the data file. */
#ifndef SERVER_STORE_LOADING_H
#define SERVER_STORE_LOADING_H

#include "server/store/saved_games.h"

/* False if the file is damaged, or memory is short. What it has to write waits for store_accept. */
bool load_games(struct saved_games *games, struct store *store, struct table *table,
                size_t archive_limit);

#endif
