/* Robot World for people: the field, and sentences about it. */
#ifndef SERVER_VIEWS_ROBOTS_PICTURE_H
#define SERVER_VIEWS_ROBOTS_PICTURE_H

#include "server/views/view.h"

void robots_welcome(const struct view *view);
void robots_draw(const struct view *view);

/* Draws the field, and tells of the shot that was just fired. */
void robots_draw_round(const struct view *view);

void robots_draw_revealed(const struct view *view);
void robots_draw_history(const struct view *view);

#endif
