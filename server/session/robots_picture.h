/* Robot World for people: the field, and sentences about it. */
#ifndef SERVER_SESSION_ROBOTS_PICTURE_H
#define SERVER_SESSION_ROBOTS_PICTURE_H

#include "server/session/session.h"

void robots_welcome(struct reply *reply, const struct game *game);
void robots_draw(struct session *session);

/* Draws the field, and tells of the shot that was just fired at `target`. */
void robots_tell_shot(struct reply *reply, const struct game *game, struct cell target);

void robots_draw_revealed(struct reply *reply, const struct game *game);

#endif
