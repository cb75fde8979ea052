/* Live games to the store's rows, and back. */
#ifndef SERVER_SESSION_GAME_ROW_H
#define SERVER_SESSION_GAME_ROW_H

#include "server/session/referee.h"
#include "server/store/game_rows.h"

/* The row points into the game. */
struct game_row game_row_of(const struct game *game);

/* Fills the table from the store. Every clock starts afresh, so downtime costs nobody anything.
 * False, after a message on stderr, if the store is damaged. */
bool games_restore_all(struct referee *referee);

#endif
