/* The full-screen loop of gridfire watch. */
#ifndef CLIENTS_WATCH_LEAGUE_SCREEN_H
#define CLIENTS_WATCH_LEAGUE_SCREEN_H

#include "clients/watch/league_feed.h"

/* Runs until q or a signal, and returns the exit code. `feed` has had its first fetch, and must
 * last as long as the program, which may end during another. */
int league_screen_run(struct league_feed *feed);

#endif
