/* What is stored of leagues: their finished matches, the sums of those, their states, and who is
 * barred. A running match is a row of `games`, like any other. */
#ifndef SERVER_STORE_LEAGUE_ROWS_H
#define SERVER_STORE_LEAGUE_ROWS_H

#include "server/accounts/accounts.h"
#include "server/games/leagues.h"
#include "server/store/sql.h"

/* Standings count all matches; this many can be listed and watched. */
enum { MATCHES_IN_FILE = 2000000, MATCHES_IN_MEMORY = 100000 };

/* Each word is fit to be a value in a reply. An empty one stands for none. */
struct match_summary {
    uint64_t number;
    struct name first;
    struct name second;
    struct name winner; /* "first" or "second" */
    struct name reason; /* empty while it runs */
    struct name time;   /* of its end */
    uint64_t shots;
};

struct match_summary match_summary_of(const struct game *game);

/* For a league's match that has ended. With a data file, it belongs in a transaction. */
bool league_rows_add_match(struct store *store, const struct game *game);

/* Fills in the league's latest `limit` finished matches below `before`, newest first, and returns
 * how many there are; -1 on failure. */
int league_rows_list_matches(struct store *store, const struct name *league, uint64_t before,
                             int limit, struct match_summary *matches);

/* Leaves NULL in `*game` if no finished match has that number; otherwise release it. */
bool league_rows_find_match(struct store *store, uint64_t number, struct game **game);

/* Each is a transaction of its own. `rules` is NULL to leave those. */
bool league_rows_set_state(struct store *store, const struct name *league, enum league_state state,
                           const struct rules *rules);
bool league_rows_set_barred(struct store *store, const struct name *name, bool barred);

/* Into leagues that are new, and whose table has its games. */
bool league_rows_load(struct store *store, struct leagues *leagues, struct accounts *accounts);

#endif
