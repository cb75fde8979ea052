/* The finished matches of leagues: a line and a replay for each, and the sums from which the
 * standings come. A running match is a row of `games`, like any other game. */
#include "server/store/internal.h"

#include "server/store/store.h"

/* The standings count all matches, but only this many can be listed and watched. */
enum { MATCHES_IN_FILE = 2000000, MATCHES_IN_MEMORY = 100000 };

/* Without a data file, replays are also dropped when the database grows to this size. */
enum { BYTES_IN_MEMORY = 128 * 1024 * 1024, MATCHES_BETWEEN_LOOKS = 256 };

enum { SWEPT_AT_A_TIME = 500, SEARCHED_AT_A_TIME = 5000 };

/* The matches of a deleted league are hidden at once, and then dropped a batch at a time. Of the
 * league that has that name now, only those with a higher number than this are its own. */
#define LAST_DELETED(league)                                                                       \
    "coalesce((SELECT last_match FROM deleted_leagues WHERE name = " league "), 0)"

/* ---- Writing ---- */

static struct name as_name(const char *word)
{
    struct name name = {{0}};
    text_to_name(text_of(word), &name);
    return name;
}

struct match_summary match_summary_of(const struct game *game)
{
    enum game_state state = record_state(&game->record, FIRST_SIDE);
    return (struct match_summary){.number = game->match->number,
                                  .first = game->seats[FIRST_SIDE].name,
                                  .second = game->seats[SECOND_SIDE].name,
                                  .winner = as_name(state == STATE_WON    ? "first"
                                                    : state == STATE_LOST ? "second"
                                                                          : ""),
                                  .reason = as_name(ending_words[game->record.ending]),
                                  .shots = game->record.rounds};
}

static bool add_summary(struct store *store, const struct game *game)
{
    struct match_summary match = match_summary_of(game);
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_MATCH,
                      "REPLACE INTO matches (league, first, second, winner, reason, shots, number, "
                      "time) VALUES (?, ?, ?, ?, ?, ?, ?, " SQL_NOW ")");
    const struct name *const words[] = {&game->match->room, &match.first, &match.second,
                                        &match.winner, &match.reason};
    for (int i = 0; i < (int)COUNT_OF(words); i++)
        sql_bind_text(add, i + 1, words[i]->text);
    sqlite3_bind_int64(add, COUNT_OF(words) + 1, (int64_t)match.shots);
    sqlite3_bind_int64(add, COUNT_OF(words) + 2, (int64_t)match.number);
    return sql_run(store, add);
}

static bool add_replay(struct store *store, const struct game *game)
{
    return game_row_write(store,
                          sql_statement(store, SQL_ADD_REPLAY, "REPLACE INTO replays " GAME_VALUES),
                          (int64_t)game->match->number, game, WITHOUT_SECRETS);
}

/* Each pair of players has one row, in which `first` is the name that sorts first. `times`
 * is 1, or -1 to take the result back. */
static bool add_to_sums(struct store *store, const struct game *game, int64_t times)
{
    struct score_line result = score_line_of(game);
    int first = strcmp(game->seats[FIRST_SIDE].name.text, game->seats[SECOND_SIDE].name.text) > 0;
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_MEETING,
                      "INSERT INTO meetings (league, first, second, wins, draws, losses) "
                      "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (league, first, second) "
                      "DO UPDATE SET wins = wins + ?4, draws = draws + ?5, losses = losses + ?6");
    sql_bind_text(add, 1, game->match->room.text);
    sql_bind_text(add, 2, game->seats[first].name.text);
    sql_bind_text(add, 3, game->seats[!first].name.text);
    sqlite3_bind_int64(add, 4, times * (first == FIRST_SIDE ? result.wins : result.losses));
    sqlite3_bind_int64(add, 5, times * result.draws);
    sqlite3_bind_int64(add, 6, times * (first == FIRST_SIDE ? result.losses : result.wins));
    return sql_run(store, add);
}

/* Limiting the number of replays does not limit their memory well enough, because a long match on
 * a large board is thirty times the size of a usual one. */
static bool fit_replays_in_memory(struct store *store)
{
    int bytes = 0;
    return sql_ask_number(store,
                          "SELECT (page_count - freelist_count) * page_size "
                          "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
                          &bytes) &&
           (bytes < BYTES_IN_MEMORY ||
            sql_run_with(store,
                         sql_statement(store, SQL_FIT_REPLAYS,
                                       "DELETE FROM replays WHERE number IN "
                                       "(SELECT number FROM replays ORDER BY number LIMIT ?)"),
                         2 * (int64_t)MATCHES_BETWEEN_LOOKS));
}

bool match_rows_add(struct store *store, const struct game *game)
{
    int64_t too_old =
        (int64_t)game->match->number - (store->path ? MATCHES_IN_FILE : MATCHES_IN_MEMORY);
    bool is_look_due = !store->path && game->match->number % MATCHES_BETWEEN_LOOKS == 0;
    return (!is_look_due || fit_replays_in_memory(store)) && add_summary(store, game) &&
           add_replay(store, game) &&
           (game->record.ending == ENDING_ABORTED || add_to_sums(store, game, 1)) &&
           league_rows_set_rules(store, &game->match->room, &game->record.rules) &&
           sql_run_with(
               store,
               sql_statement(store, SQL_TRIM_MATCHES, "DELETE FROM matches WHERE number <= ?"),
               too_old) &&
           sql_run_with(
               store,
               sql_statement(store, SQL_TRIM_REPLAYS, "DELETE FROM replays WHERE number <= ?"),
               too_old);
}

/* ---- Reading ---- */

static struct match_summary summary_in_row(sqlite3_stmt *query)
{
    return (struct match_summary){(uint64_t)sqlite3_column_int64(query, 0),
                                  sql_column_word(query, 1),
                                  sql_column_word(query, 2),
                                  sql_column_word(query, 3),
                                  sql_column_word(query, 4),
                                  sql_column_word(query, 5),
                                  (uint64_t)sqlite3_column_int64(query, 6)};
}

/* A player's matches are searched for. With an index by player, a commit would write a page for
 * each player whose match has ended. */
int match_rows_list(struct store *store, struct match_filter filter, int limit,
                    struct match_summary *matches, uint64_t *stopped_at)
{
    sqlite3_stmt *query = sql_statement(
        store, SQL_LIST_MATCHES,
        "SELECT number, first, second, winner, reason, time, shots, ?3 OR ?4 IN (first, second) "
        "FROM matches WHERE league = ?1 AND number < ?2 AND number > " LAST_DELETED(
            "?1") " ORDER BY number DESC");
    sql_bind_text(query, 1, filter.league->text);
    sqlite3_bind_int64(query, 2, (int64_t)filter.before);
    sqlite3_bind_int(query, 3, filter.player->text[0] == '\0');
    sql_bind_text(query, 4, filter.player->text);
    int count = 0;
    int status = SQLITE_ROW;
    *stopped_at = 0;
    for (int seen = 1; count < limit && *stopped_at == 0; seen++) {
        if ((status = sqlite3_step(query)) != SQLITE_ROW)
            break;
        if (sqlite3_column_int(query, 7))
            matches[count++] = summary_in_row(query);
        if (seen == SEARCHED_AT_A_TIME)
            *stopped_at = (uint64_t)sqlite3_column_int64(query, 0);
    }
    return sql_finish(store, query, status) ? count : -1;
}

bool match_rows_find(struct store *store, uint64_t number, struct game **game)
{
    sqlite3_stmt *query = sql_statement(
        store, SQL_FIND_REPLAY,
        "SELECT " GAME_COLUMNS " FROM replays WHERE number = ?1 AND number > " LAST_DELETED(
            "(SELECT league FROM matches WHERE number = ?1)"));
    sqlite3_bind_int64(query, 1, (int64_t)number);
    int status = sqlite3_step(query);
    *game = status == SQLITE_ROW ? game_row_read(query, 0) : NULL;
    if (*game && !(game_is_in_league(*game) && record_is_over(&(*game)->record))) {
        game_release(*game);
        *game = NULL;
    }
    return sql_finish(store, query, status) && (*game || status != SQLITE_ROW);
}

/* ---- Taking matches back ---- */

bool match_rows_abort(struct store *store, struct game *game)
{
    bool is_taken_back = store_begin(store) && add_to_sums(store, game, -1);
    record_abort(&game->record);
    return store_end(store, is_taken_back && add_replay(store, game) &&
                                sql_run_with(store,
                                             sql_statement(store, SQL_ABORT_MATCH,
                                                           "UPDATE matches SET winner = NULL, "
                                                           "reason = 'aborted' WHERE number = ?"),
                                             (int64_t)game->match->number));
}

/* CROSS JOIN makes SQLite start from the few deleted leagues, and not from the many matches. */
#define DELETED_MATCHES                                                                            \
    "SELECT number FROM deleted_leagues CROSS JOIN matches INDEXED BY matches_by_league "          \
    "ON league = name AND number <= last_match ORDER BY name, number LIMIT ?"

bool match_rows_sweep(struct store *store, bool *has_more)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_DELETED, DELETED_MATCHES);
    sqlite3_bind_int(query, 1, 1);
    int status = sqlite3_step(query);
    if (!sql_finish(store, query, status))
        return false;
    if (status != SQLITE_ROW)
        return true;
    *has_more = true;
    sqlite3_stmt *replays = sql_statement(
        store, SQL_SWEEP_REPLAYS, "DELETE FROM replays WHERE number IN (" DELETED_MATCHES ")");
    sqlite3_stmt *matches = sql_statement(
        store, SQL_SWEEP_MATCHES, "DELETE FROM matches WHERE number IN (" DELETED_MATCHES ")");
    return store_end(store, store_begin(store) && sql_run_with(store, replays, SWEPT_AT_A_TIME) &&
                                sql_run_with(store, matches, SWEPT_AT_A_TIME));
}
