/* Battleship for people: both boards within 80 columns, and sentences about them. */
#ifndef SERVER_SESSION_BATTLESHIP_PICTURE_H
#define SERVER_SESSION_BATTLESHIP_PICTURE_H

#include "server/session/session.h"

void battleship_welcome(struct reply *reply, const struct game *game);

/* The boards, the latest round, and what to type next. */
void battleship_draw(struct session *session);

void battleship_draw_revealed(struct session *session);

#endif
