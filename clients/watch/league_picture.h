/* Draws the whole screen: the title, the match, the standings and the keys. */
#ifndef CLIENTS_WATCH_LEAGUE_PICTURE_H
#define CLIENTS_WATCH_LEAGUE_PICTURE_H

#include "clients/watch/playback.h"

/* `age` is the time since the screen was opened, by which the standings turn their pages. */
void league_picture_draw(const struct league_news *news, const struct playback *playback,
                         micros age);

#endif
