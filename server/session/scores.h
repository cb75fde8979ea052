/* What goes into the tables of scores and results. The commands that list them are here too. */
#ifndef SERVER_SESSION_SCORES_H
#define SERVER_SESSION_SCORES_H

#include "server/session/session.h"

/* Whether the game has been won, in a way that counts. */
bool scores_count(const struct referee *referee, const struct game *game);

/* Adds the game's score or, if it was in a room, its result. */
bool scores_store_record(struct store *store, const struct game *game);

/* In human mode, says so if the shot just fired has put its player in the table. */
void scores_tell_rank(struct session *session);

#endif
