/* Battleship's OK and ROW lines. */
#ifndef SERVER_VIEWS_BATTLESHIP_REPLIES_H
#define SERVER_VIEWS_BATTLESHIP_REPLIES_H

#include "server/views/view.h"

extern const struct kind_view battleship_view;

/* `ships` is the set that was just placed. */
void battleship_reply_placed(const struct view *view, unsigned ships);

/* The seat's fleet, which must be whole, and its shots. */
void battleship_reply_export(const struct view *view);

/* A ROW for each ship that is placed, with the key `player` unless that is NULL. */
void battleship_write_fleet(struct reply *reply, const struct rules *rules,
                            const struct fleet *fleet, const char *player);

#endif
