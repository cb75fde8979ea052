/* A league's players, best first. They are worked out when someone asks, and kept until the next
 * result. */
#ifndef SERVER_GAMES_STANDINGS_H
#define SERVER_GAMES_STANDINGS_H

#include "protocol/rating/rating.h"
#include "server/games/league.h"

struct standing {
    struct name name;
    struct score_line total;
    struct rating rating;
};

struct standings {
    uint64_t matches;  /* that they count */
    micros rest_until; /* a large league's are not worked out again before this */
    int count;
    struct standing rows[];
};

/* When standings_of can next give ones that have every result so far. */
micros standings_ready_at(const struct league *league);

/* NULL if memory is short. They last until the next call. */
const struct standings *standings_of(struct league *league, micros now);

#endif
