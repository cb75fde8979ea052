/* Draws a match as two boards, side by side across the canvas, with a line under them. */
#ifndef CLIENTS_WATCH_MATCH_PICTURE_H
#define CLIENTS_WATCH_MATCH_PICTURE_H

#include "clients/watch/playback.h"

/* From row `top`, as large as fits in `most_rows`. A tall board takes some more, and then turns
 * its pages. Returns the row after it. */
int match_picture_draw(const struct watched_match *match, const struct playback *playback, int top,
                       int most_rows);

#endif
