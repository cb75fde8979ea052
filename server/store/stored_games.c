/* The games in the data file: their rows, the archive, and the bookkeeping that keeps the unloaded
 * ones within their limits. game_rows.c turns a game into a row and back. */
#include "server/store/internal.h"

#include "protocol/base/base.h"
#include "server/os/os.h"
#include "server/store/store.h"

#define SELECT_GAMES "SELECT " GAME_COLUMNS ", left_at FROM games "

/* Selects the unloaded games. Listing each worth lets SQLite use the index on (worth, left_at) to
 * go straight to the oldest or the latest game of each. */
#define OF_ANY_WORTH "worth IN (1, 2, 3, 4, 5, 6)"

/* ---- The rows of `games` and `archive` ---- */

bool stored_games_insert(struct store *store, int64_t number, const struct game *game)
{
    return game_row_write(store,
                          sql_statement(store, SQL_ADD_GAME, "INSERT INTO games " GAME_VALUES),
                          number, game, WITH_SECRETS);
}

/* None of these columns is in an index, so a move rewrites only the page that its row is on. */
bool stored_games_update(struct store *store, int64_t number, const struct game *game)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_UPDATE_GAME,
                      "UPDATE games SET ranked = ?7, called_off = ?8, at_fault = ?9, "
                      "forgotten = ?10, moves = ?11, rounds_lost = ?12, snapshot = ?13, "
                      "first_draws = ?17, first_fleet = ?18, second_draws = ?22, "
                      "second_fleet = ?23 WHERE number = ?1");
    return game_row_write(store, change, number, game, WITH_SECRETS);
}

bool stored_games_delete(struct store *store, int64_t number)
{
    return sql_run_with(
        store, sql_statement(store, SQL_DELETE_GAME, "DELETE FROM games WHERE number = ?"), number);
}

bool stored_games_forget_played(struct store *store, const struct game_id *id)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_DELETE_PLAYED, "DELETE FROM played WHERE id = ?");
    sql_bind_text(change, 1, id->text);
    return sql_run(store, change);
}

bool stored_games_mark_loaded(struct store *store, int64_t number)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_MARK_LOADED,
                      "UPDATE games SET worth = NULL, left_at = NULL, "
                      "first_state = NULL, second_state = NULL WHERE number = ?");
    return sql_run_with(store, change, number);
}

static bool read_game(struct store *store, sqlite3_stmt *query, size_t prefix_size,
                      struct stored_game *found)
{
    int status = sqlite3_step(query);
    *found = (struct stored_game){0};
    if (status == SQLITE_ROW)
        *found = (struct stored_game){.number = sqlite3_column_int64(query, NUMBER),
                                      .game = game_row_read(query, prefix_size),
                                      .left_at = sqlite3_column_int64(query, COLUMN_COUNT)};
    return sql_finish(store, query, status);
}

/* The + makes SQLite search by the ids, and not by the index on `worth`. */
bool stored_games_find_unloaded(struct store *store, const struct game_id *id, size_t prefix_size,
                                struct stored_game *found)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_FIND_UNLOADED,
                      SELECT_GAMES "WHERE (first_id = ?1 OR second_id = ?1) AND +worth NOT NULL");
    sql_bind_text(query, 1, id->text);
    return read_game(store, query, prefix_size, found);
}

bool stored_games_next_loaded(struct store *store, int64_t after, size_t prefix_size,
                              struct stored_game *found)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_NEXT_LOADED,
                      SELECT_GAMES "INDEXED BY games_by_worth WHERE worth IS NULL AND "
                                   "left_at IS NULL AND number > ? ORDER BY number");
    sqlite3_bind_int64(query, 1, after);
    return read_game(store, query, prefix_size, found);
}

bool stored_games_find_latest(struct store *store, int64_t *number, int64_t *left_at)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_LATEST,
                                        "SELECT (SELECT max(number) FROM games), "
                                        "(SELECT max(left_at) FROM games WHERE " OF_ANY_WORTH ")");
    int status = sqlite3_step(query);
    *number = sqlite3_column_int64(query, 0);
    *left_at = sqlite3_column_int64(query, 1);
    return sql_finish(store, query, status);
}

bool stored_games_count_ids(struct store *store, int *count)
{
    return sql_ask_number(
        store, "SELECT count(*) + total(room NOT NULL AND forgotten IS NULL) FROM games", count);
}

bool archive_add(struct store *store, const struct game *game)
{
    return game_row_write(store,
                          sql_statement(store, SQL_ARCHIVE, "INSERT INTO archive " GAME_VALUES), 0,
                          game, WITH_SECRETS);
}

bool archive_trim(struct store *store, size_t limit)
{
    sqlite3_stmt *trim =
        sql_statement(store, SQL_TRIM_ARCHIVE,
                      "DELETE FROM archive WHERE number <= (SELECT max(number) FROM archive) - ?");
    return sql_run_with(store, trim, (int64_t)limit);
}

bool archive_find(struct store *store, const struct game_id *id, struct stored_game *found)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_ARCHIVED,
                                        "SELECT " GAME_COLUMNS ", NULL FROM archive "
                                        "WHERE first_id = ?1 OR second_id = ?1");
    sql_bind_text(query, 1, id->text);
    return read_game(store, query, 0, found);
}

/* ---- Unloaded games ---- */

/* A batch is small enough that no player notices the pause. */
enum { EXPIRIES_AT_A_TIME = 256 };

void census_add(struct census *counts, const struct game *game, int change)
{
    for (int side = 0; side < game_seat_count(game); side++) {
        if (game->seats[side].forgotten)
            continue;
        counts->seats_by_state[kind_number(game->record.rules.kind)]
                              [seat_state(&game->seats[side])] += (size_t)change;
        counts->seats += (size_t)change;
    }
}

bool unloaded_recount(struct unloaded_games *unloaded)
{
    struct store *store = unloaded->store;
    struct census *counts = &unloaded->counts;
    sqlite3_stmt *query =
        sql_statement(store, SQL_COUNT_UNLOADED,
                      "SELECT count(*), game, first_state, second_state FROM games "
                      "WHERE worth NOT NULL GROUP BY game, first_state, second_state");
    int status = 0;
    *counts = (struct census){0};
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        size_t count = (size_t)sqlite3_column_int64(query, 0);
        const struct game_kind *kind = kind_find(sql_column(query, 1));
        for (int side = 0; kind && side < SIDE_COUNT; side++) {
            int state = word_find(sql_column(query, 2 + side), state_words, STATE_COUNT);
            if (state == STATE_COUNT)
                continue;
            counts->seats_by_state[kind_number(kind)][state] += count;
            counts->seats += count;
        }
    }
    return sql_finish(store, query, status);
}

/* Converts to the clock of the column `left_at`. That counts the milliseconds for which the file
 * has been served, so it stands still while the server is down. */
static int64_t file_time(const struct unloaded_games *unloaded, micros play_time)
{
    return unloaded->left_at_start + (play_time - unloaded->started_at) / MILLISECOND;
}

/* The games that were left at or before this file time have expired. A restart gives every game its
 * whole --game-ttl again, so none expires until the server has run for that long. */
static int64_t expired_by(const struct unloaded_games *unloaded)
{
    micros moment = table_play_time(unloaded->table) - unloaded->table->settings.game_ttl;
    return moment < unloaded->started_at ? INT64_MIN : file_time(unloaded, moment);
}

bool unloaded_has_expired(const struct unloaded_games *unloaded, const struct stored_game *found)
{
    return found->left_at <= expired_by(unloaded);
}

static int worth_of(const struct game *game, const struct accounts *accounts)
{
    int worth = record_is_over(&game->record)                            ? WORTH_FINISHED
                : game->record.move_count > 0 || game->record.rounds > 0 ? WORTH_UNFINISHED
                                                                         : WORTH_NO_SHOT;
    for (int side = 0; side < game_seat_count(game); side++) {
        if (accounts_find(accounts, &game->seats[side].name))
            return worth + WORTH_OF_AN_ACCOUNT;
    }
    return worth;
}

bool unloaded_add(struct unloaded_games *unloaded, int64_t number, const struct game *game,
                  micros left_at)
{
    sqlite3_stmt *change = sql_statement(unloaded->store, SQL_MARK_UNLOADED,
                                         "UPDATE games SET worth = ?2, left_at = ?3, "
                                         "first_state = ?4, second_state = ?5 WHERE number = ?1");
    sqlite3_bind_int(change, 2, worth_of(game, unloaded->accounts));
    sqlite3_bind_int64(change, 3, file_time(unloaded, left_at));
    for (int side = 0; side < game_seat_count(game); side++) {
        if (!game->seats[side].forgotten)
            sql_bind_text(change, 4 + side, state_words[seat_state(&game->seats[side])]);
    }
    return sql_run_with(unloaded->store, change, number);
}

/* Finds a game that has expired, or else, if there are too many, the one of least worth. */
static bool find_one_to_drop(struct unloaded_games *unloaded, struct stored_game *found)
{
    struct store *store = unloaded->store;
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_EXPIRED,
                                        SELECT_GAMES "WHERE " OF_ANY_WORTH " AND left_at <= ?");
    sqlite3_bind_int64(query, 1, expired_by(unloaded));
    if (!read_game(store, query, 0, found))
        return false;
    if (found->number != 0 || unloaded->counts.seats <= unloaded->limit)
        return true;
    log_throttled(LEVEL_WARNING, "dropped a game that nobody plays, to fit --keep-games %zu",
                  unloaded->limit);
    query = sql_statement(store, SQL_FIND_LEAST_WORTH,
                          SELECT_GAMES "WHERE " OF_ANY_WORTH " ORDER BY worth, left_at");
    return read_game(store, query, 0, found);
}

/* Deletes the game's row. A finished game moves to the archive, as a loaded one would. */
static bool drop(struct unloaded_games *unloaded, const struct stored_game *found)
{
    struct store *store = unloaded->store;
    struct game *game = found->game;
    if (!game) {
        log_throttled(LEVEL_WARNING, "dropped an old game whose row is damaged");
        /* We cannot tell how many seats it had. This guess serves until the recount. */
        unloaded->counts.seats -= unloaded->counts.seats > 0;
        return stored_games_delete(store, found->number);
    }
    census_add(&unloaded->counts, game, -1);
    for (int side = 0; side < game_seat_count(game); side++)
        game->seats[side].forgotten = true;
    return stored_games_delete(store, found->number) &&
           stored_games_forget_played(store, &game->seats[FIRST_SIDE].id) &&
           (!record_is_over(&game->record) || archive_add(store, game));
}

/* Drops the game in `found`, and then others up to a batch. It leaves in `found` the next game to
 * drop, if there is one. */
static bool drop_some(struct unloaded_games *unloaded, struct stored_game *found)
{
    bool fine = true;
    bool is_miscounted = false;
    for (int i = 0; fine && found->number != 0 && i < EXPIRIES_AT_A_TIME; i++) {
        is_miscounted |= !found->game;
        fine = drop(unloaded, found);
        if (found->game)
            game_release(found->game);
        found->game = NULL;
        fine = fine && find_one_to_drop(unloaded, found);
    }
    return fine && archive_trim(unloaded->store, unloaded->archive_limit) &&
           (!is_miscounted || unloaded_recount(unloaded));
}

bool unloaded_drop_old(struct unloaded_games *unloaded, bool *has_more)
{
    struct census before = unloaded->counts;
    struct stored_game found;
    bool fine = find_one_to_drop(unloaded, &found);
    if (found.number == 0)
        return fine;
    fine = store_end(unloaded->store, store_begin(unloaded->store) && drop_some(unloaded, &found));
    if (found.game)
        game_release(found.game);
    if (!fine)
        unloaded->counts = before;
    *has_more = found.number != 0;
    return fine;
}

/* ---- The options that the file remembers ---- */

struct limit_option {
    const char *name; /* its key in the table `bounds` */
    int usual;
};

static const struct limit_option archive_option = {"archive", 100000};
static const struct limit_option keep_games_option = {"keep-games", 2000000};

static bool save_limit(struct store *store, const struct limit_option *option, size_t limit)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_SET_BOUND, "REPLACE INTO bounds (value, option) VALUES (?, ?)");
    sql_bind_text(change, 2, option->name);
    return sql_begin_startup(store) && sql_run_with(store, change, (int64_t)limit);
}

static bool load_or_save_limit(struct store *store, const struct limit_option *option,
                               size_t *limit)
{
    if (*limit != NOT_GIVEN)
        return save_limit(store, option, *limit);
    sqlite3_stmt *query = sql_statement(
        store, SQL_FIND_BOUND,
        "SELECT value FROM bounds WHERE option = ? AND value BETWEEN 0 AND 2147483647");
    sql_bind_text(query, 1, option->name);
    int status = sqlite3_step(query);
    *limit = (size_t)(status == SQLITE_ROW ? sqlite3_column_int(query, 0) : option->usual);
    return sql_finish(store, query, status);
}

bool limits_load(struct unloaded_games *unloaded)
{
    struct store *store = unloaded->store;
    bool is_given = unloaded->archive_limit != NOT_GIVEN;
    if (!load_or_save_limit(store, &keep_games_option, &unloaded->limit) ||
        !load_or_save_limit(store, &archive_option, &unloaded->archive_limit) ||
        (is_given && !archive_trim(store, unloaded->archive_limit)))
        return false;
    if (is_given && sqlite3_changes(store->database) > 0)
        log_line(LEVEL_WARNING, "dropping the oldest %d games of the archive, to fit --archive %zu",
                 sqlite3_changes(store->database), unloaded->archive_limit);
    return true;
}

static bool fit_limit(struct store *store, const struct limit_option *option, int count)
{
    return count <= option->usual || save_limit(store, option, (size_t)count);
}

bool limits_fit_contents(struct store *store)
{
    int archived = 0;
    int ids = 0;
    return sql_ask_number(store, "SELECT count(*) FROM archive", &archived) &&
           stored_games_count_ids(store, &ids) && fit_limit(store, &archive_option, archived) &&
           fit_limit(store, &keep_games_option, ids);
}

bool owners_save(struct store *store, const struct accounts *accounts)
{
    bool written = sql_execute(store, "DELETE FROM owners");
    for (size_t i = 0; written && i < accounts->count; i++) {
        sqlite3_stmt *add =
            sql_statement(store, SQL_ADD_OWNER, "INSERT INTO owners (name) VALUES (?)");
        sql_bind_text(add, 1, accounts->sorted[i].name.text);
        written = sql_run(store, add);
    }
    return written;
}

bool owners_load(struct store *store, struct accounts *accounts)
{
    sqlite3_stmt *query = sql_statement(store, SQL_LOAD_OWNERS, "SELECT name FROM owners");
    struct buffer found = {0};
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        struct account account = {0};
        if (text_to_name(sql_column(query, 0), &account.name))
            buffer_append(&found, (const char *)&account, sizeof account);
    }
    accounts->sorted = (struct account *)(void *)found.bytes;
    accounts->count = found.length / sizeof *accounts->sorted;
    accounts_sort(accounts->sorted, accounts->count);
    return sql_finish(store, query, status) &&
           (!found.failed || store_fail(store, "no memory is left"));
}
