/* Keeps a league's standings in a file, as a web page. */
#ifndef CLIENTS_WATCH_LEAGUE_PAGE_H
#define CLIENTS_WATCH_LEAGUE_PAGE_H

#include "clients/watch/league_feed.h"

/* Writes what `feed` has fetched. Unless `once`, it then goes on until a signal ends the program.
 * Returns the exit code. */
int league_page_keep(struct league_feed *feed, const char *path, bool once);

#endif
