/* Battleship's OK and ROW lines. */
#ifndef SERVER_SESSION_BATTLESHIP_REPLIES_H
#define SERVER_SESSION_BATTLESHIP_REPLIES_H

#include "server/session/session.h"

/* These two write the keys that follow game, id and state. */
void battleship_write_new(struct reply *reply, const struct game *game);
void battleship_write_status(struct reply *reply, const struct game *game);

/* These write whole replies, with their pictures. `ships` is the set that was just placed. */
void battleship_reply_placed(struct session *session, unsigned ships);
void battleship_reply_round(struct session *session);

void battleship_reveal(struct session *session);

#endif
