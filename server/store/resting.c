#include "server/store/resting.h"

#include "server/os/os.h"
#include "server/store/commits.h"

/* Few enough that nobody notices the pause. */
enum { EXPIRIES_AT_A_TIME = 256 };

/* The clock of `left_at`: milliseconds for which the file has been served. */
static int64_t file_time(const struct resting *resting, micros play_time)
{
    return resting->left_at_start + (play_time - resting->started_at) / MILLISECOND;
}

/* Games that were left by then have expired. Each game's time starts afresh with the server, so
 * there are none until it has run for that long. */
static int64_t expired_by(const struct resting *resting)
{
    micros moment = table_play_time(resting->table) - resting->table->settings.game_ttl;
    return moment < resting->started_at ? INT64_MIN : file_time(resting, moment);
}

bool resting_has_expired(const struct resting *resting, const struct stored_game *found)
{
    return found->left_at <= expired_by(resting);
}

bool resting_add(struct resting *resting, int64_t number, const struct game *game, micros left_at)
{
    bool is_of_account = false;
    for (int side = 0; side < game_seat_count(game); side++)
        is_of_account |= accounts_find(resting->accounts, &game->seats[side].name) != NULL;
    return stored_games_rest(resting->store, number, game, file_time(resting, left_at),
                             is_of_account);
}

static bool find_one_to_drop(struct resting *resting, struct stored_game *found)
{
    if (!stored_games_find_left_by(resting->store, expired_by(resting), 0, found))
        return false;
    if (found->number != 0 || resting->census.seats <= resting->limit)
        return true;
    log_throttled(LEVEL_WARNING, "dropped a game that nobody plays, to fit --keep-games %zu",
                  resting->limit);
    return stored_games_find_least_worth(resting->store, 0, found);
}

/* A finished game goes to the archive, as it does from the table. */
static bool drop(struct resting *resting, const struct stored_game *found)
{
    struct store *store = resting->store;
    struct game *game = found->game;
    if (!game) {
        log_throttled(LEVEL_WARNING, "dropped an old game whose row is damaged");
        resting->census.seats -= resting->census.seats > 0; /* until it is counted again */
        return stored_games_delete(store, found->number);
    }
    census_count(&resting->census, game, -1);
    for (int side = 0; side < game_seat_count(game); side++)
        game->seats[side].forgotten = true;
    return stored_games_delete(store, found->number) &&
           (!record_is_over(&game->record) || archive_add(store, game));
}

/* Takes over the game in `found`, which is the first to go. */
static bool drop_some(struct resting *resting, struct stored_game *found)
{
    bool fine = true;
    bool is_miscounted = false;
    for (int i = 0; fine && found->number != 0 && i < EXPIRIES_AT_A_TIME; i++) {
        is_miscounted |= !found->game;
        fine = drop(resting, found);
        if (found->game)
            game_release(found->game);
        found->game = NULL;
        fine = fine && find_one_to_drop(resting, found);
    }
    return fine && archive_trim(resting->store, resting->archive_limit) &&
           (!is_miscounted || stored_games_take_census(resting->store, &resting->census));
}

bool resting_drop_old(struct resting *resting, bool *has_more)
{
    struct census before = resting->census;
    struct stored_game found;
    bool fine = find_one_to_drop(resting, &found);
    if (found.number == 0)
        return fine;
    fine = store_end(resting->store, store_begin(resting->store) && drop_some(resting, &found));
    if (found.game)
        game_release(found.game);
    if (!fine)
        resting->census = before;
    *has_more = found.number != 0;
    return fine;
}
