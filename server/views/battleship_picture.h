/* Battleship for people: both boards within 80 columns, and sentences about them. */
#ifndef SERVER_VIEWS_BATTLESHIP_PICTURE_H
#define SERVER_VIEWS_BATTLESHIP_PICTURE_H

#include "server/views/view.h"

static inline const struct battleship *battleship_of(const struct view *view)
{
    return &record_of(view->seat)->battleship;
}

void battleship_welcome(const struct view *view);

/* The boards, the latest round, and what to type next. */
void battleship_draw(const struct view *view);

void battleship_draw_revealed(const struct view *view);
void battleship_draw_history(const struct view *view);

/* In a match, for a shot that has to wait. */
void battleship_tell_wait(const struct view *view);

#endif
