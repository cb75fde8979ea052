/* Asks a server how a league stands. Each call blocks until it has the replies. */
#ifndef CLIENTS_WATCH_LEAGUE_FEED_H
#define CLIENTS_WATCH_LEAGUE_FEED_H

#include "clients/common/link.h"
#include "clients/watch/watched_match.h"

enum { FEED_PLAYER_LIMIT = 256, FEED_MATCH_LIMIT = 50 };

struct feed_standing {
    struct name name;
    long rank, rating, error, wins, draws, losses;
};

struct feed_standings {
    struct rules rules; /* the league's */
    struct quote state;
    long matches;
    int count;
    struct feed_standing rows[FEED_PLAYER_LIMIT];
};

/* Newest first. */
struct feed_matches {
    int count;
    struct match_listing rows[FEED_MATCH_LIMIT];
};

enum feed_status { FEED_FINE, FEED_LOST, FEED_REFUSED };

/* What is wanted, and what the server last said of it. */
struct league_news {
    struct name league; /* empty while there is none */
    bool may_switch;    /* to a busier league */
    uint64_t requested; /* a match whose league is not known yet, or 0 */
    enum feed_status status;
    char problem[256]; /* printable; says why the status is not FEED_FINE */
    struct feed_standings standings;
    struct feed_matches running, latest;
    struct watched_match match; /* its number becomes 0 if the server no longer has it */
};

struct league_feed {
    struct address address;
    struct link link; /* starts with a socket of -1 */
    struct league_news news;
};

/* Connects if need be, and renews the league and its standings. */
void league_feed_fetch_standings(struct league_feed *feed);

/* Likewise, and the match and the lists of matches too. */
void league_feed_fetch_all(struct league_feed *feed);

#endif
