/* The games that only the data file has: how many there are, and when they are dropped. */
#ifndef SERVER_STORE_RESTING_H
#define SERVER_STORE_RESTING_H

#include "server/accounts/accounts.h"
#include "server/games/table.h"
#include "server/store/stored_games.h"

struct resting {
    struct store *store;
    const struct table *table; /* for its clock and its time to live */
    const struct accounts *accounts;
    size_t limit;
    size_t archive_limit;
    micros started_at;     /* in the table's play time */
    int64_t left_at_start; /* the file's clock goes on from its latest `left_at` */
    struct census census;
};

/* Marks the game's row as at rest, and as left at that play time. Count it once that has been
 * committed. */
bool resting_add(struct resting *resting, int64_t number, const struct game *game, micros left_at);

bool resting_has_expired(const struct resting *resting, const struct stored_game *found);

/* Drops some of the games that have expired, or that the file has no room for, in a transaction of
 * its own. The row of each game that is in the table again must have been woken. */
bool resting_drop_old(struct resting *resting, bool *has_more);

#endif
