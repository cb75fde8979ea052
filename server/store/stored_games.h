/* The tables `games` and `archive`. A row of `games` is in play while the server has that game in
 * memory, and otherwise at rest. Whatever writes belongs in a transaction. */
#ifndef SERVER_STORE_STORED_GAMES_H
#define SERVER_STORE_STORED_GAMES_H

#include "server/games/game.h"
#include "server/store/sql.h"

/* How many ids can be resumed, among the games at rest. */
struct census {
    size_t seats_by_state[KIND_COUNT][STATE_COUNT];
    size_t seats;
};

/* Adds a game's seats, or with a `change` of -1 takes them off. */
void census_count(struct census *census, const struct game *game, int change);

bool stored_games_take_census(struct store *store, struct census *census);

/* A game as it was read from its row. */
struct stored_game {
    int64_t number;    /* 0 if there is no such row */
    struct game *game; /* to be released; NULL if the row is damaged, or memory is short */
    int64_t left_at;   /* as given to stored_games_rest */
};

bool stored_games_insert(struct store *store, int64_t number, const struct game *game);
bool stored_games_update(struct store *store, int64_t number, const struct game *game);
bool stored_games_delete(struct store *store, int64_t number);

/* `left_at` orders the games at rest. An account's game is the last to be dropped. */
bool stored_games_rest(struct store *store, int64_t number, const struct game *game,
                       int64_t left_at, bool is_of_account);
bool stored_games_wake(struct store *store, int64_t number);

/* Raises the worth of the games at rest whose players have owners. It reads every row. */
bool stored_games_favour_owners(struct store *store);

/* Each of these four reads one game, with the prefix that game_new takes. They are false only if
 * the query fails. */
bool stored_games_find_resting(struct store *store, const struct game_id *id, size_t prefix_size,
                               struct stored_game *found);
bool stored_games_next_in_play(struct store *store, int64_t after, size_t prefix_size,
                               struct stored_game *found);
bool stored_games_find_left_by(struct store *store, int64_t left_at, size_t prefix_size,
                               struct stored_game *found);
bool stored_games_find_least_worth(struct store *store, size_t prefix_size,
                                   struct stored_game *found);

/* The highest `number` and `left_at` so far, or 0. */
bool stored_games_find_latest(struct store *store, int64_t *number, int64_t *left_at);

bool archive_add(struct store *store, const struct game *game);

/* Keeps the latest `limit` games. */
bool archive_trim(struct store *store, size_t limit);

bool archive_find(struct store *store, const struct game_id *id, struct stored_game *found);

#endif
