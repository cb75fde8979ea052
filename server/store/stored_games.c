#include "server/store/stored_games.h"

#include "protocol/wire/words.h"
#include "server/store/game_rows.h"

#define SELECT_GAMES "SELECT " GAME_COLUMNS ", left_at FROM games "

/* Naming each value lets SQLite go straight to the oldest or latest game of each. */
#define OF_ANY_WORTH "worth IN (1, 2, 3, 4, 5, 6)"

/* When the file is full, the games of least worth are dropped first. A finished one goes before
 * one that is still on, since the archive takes it. */
enum {
    WORTH_NO_SHOT = 1,
    WORTH_FINISHED,
    WORTH_UNFINISHED,
    WORTH_OF_AN_ACCOUNT = WORTH_UNFINISHED
};

void census_count(struct census *census, const struct game *game, int change)
{
    for (int side = 0; side < game_seat_count(game); side++) {
        if (game->seats[side].forgotten)
            continue;
        census->seats_by_state[game->record.kind][seat_state(&game->seats[side])] += (size_t)change;
        census->seats += (size_t)change;
    }
}

bool stored_games_take_census(struct store *store, struct census *census)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_CENSUS,
                      "SELECT count(*), game, first_state, second_state FROM games "
                      "WHERE worth NOT NULL GROUP BY game, first_state, second_state");
    int status = 0;
    *census = (struct census){0};
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        size_t count = (size_t)sqlite3_column_int64(query, 0);
        enum game_kind kind = kind_find(sql_column(query, 1));
        for (int side = 0; kind != KIND_COUNT && side < SIDE_COUNT; side++) {
            int state = word_find(sql_column(query, 2 + side), state_words, STATE_COUNT);
            if (state == STATE_COUNT)
                continue;
            census->seats_by_state[kind][state] += count;
            census->seats += count;
        }
    }
    return sql_finish(store, query, status);
}

/* The statement's parameters are numbered as GAME_COLUMNS. A `number` of 0 lets SQLite choose. */
static bool run_with_game(struct store *store, sqlite3_stmt *change, int64_t number,
                          const struct game *game)
{
    struct row row;
    struct encoded encoded;
    game_row_fill(&row, &encoded, number, game);
    if (number == 0)
        row.values[NUMBER].type = VALUE_NULL;
    return row_write(store, change, &row);
}

bool stored_games_insert(struct store *store, int64_t number, const struct game *game)
{
    return run_with_game(
        store, sql_statement(store, SQL_ADD_GAME, "INSERT INTO games " GAME_VALUES), number, game);
}

/* None of these columns is in an index, so a move costs only the page that its row is on. */
bool stored_games_update(struct store *store, int64_t number, const struct game *game)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_UPDATE_GAME,
                      "UPDATE games SET ranked = ?7, called_off = ?8, at_fault = ?9, "
                      "forgotten = ?10, moves = ?11, rounds_lost = ?12, snapshot = ?13, "
                      "first_draws = ?17, first_fleet = ?18, second_draws = ?22, "
                      "second_fleet = ?23 WHERE number = ?1");
    return run_with_game(store, change, number, game);
}

bool stored_games_delete(struct store *store, int64_t number)
{
    return sql_run_with(
        store, sql_statement(store, SQL_DELETE_GAME, "DELETE FROM games WHERE number = ?"), number);
}

static int worth_of(const struct game *game, bool is_of_account)
{
    int worth = record_is_over(&game->record)          ? WORTH_FINISHED
                : record_moves_made(&game->record) > 0 ? WORTH_UNFINISHED
                                                       : WORTH_NO_SHOT;
    return is_of_account ? worth + WORTH_OF_AN_ACCOUNT : worth;
}

bool stored_games_rest(struct store *store, int64_t number, const struct game *game,
                       int64_t left_at, bool is_of_account)
{
    sqlite3_stmt *change = sql_statement(store, SQL_REST_GAME,
                                         "UPDATE games SET worth = ?2, left_at = ?3, "
                                         "first_state = ?4, second_state = ?5 WHERE number = ?1");
    sqlite3_bind_int(change, 2, worth_of(game, is_of_account));
    sqlite3_bind_int64(change, 3, left_at);
    for (int side = 0; side < game_seat_count(game); side++) {
        if (!game->seats[side].forgotten)
            sql_bind_text(change, 4 + side, state_words[seat_state(&game->seats[side])].text);
    }
    return sql_run_with(store, change, number);
}

bool stored_games_wake(struct store *store, int64_t number)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_WAKE_GAME,
                      "UPDATE games SET worth = NULL, left_at = NULL, "
                      "first_state = NULL, second_state = NULL WHERE number = ?");
    return sql_run_with(store, change, number);
}

bool stored_games_favour_owners(struct store *store)
{
    return sql_run_with(store,
                        sql_statement(store, SQL_FAVOUR_OWNERS,
                                      "UPDATE games SET worth = worth + ?1 WHERE +worth <= ?1 AND "
                                      "(first_name IN owners OR second_name IN owners)"),
                        WORTH_OF_AN_ACCOUNT);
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

bool stored_games_find_resting(struct store *store, const struct game_id *id, size_t prefix_size,
                               struct stored_game *found)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_FIND_RESTING,
                      SELECT_GAMES "WHERE (first_id = ?1 OR second_id = ?1) AND +worth NOT NULL");
    sql_bind_text(query, 1, id->text);
    return read_game(store, query, prefix_size, found);
}

bool stored_games_next_in_play(struct store *store, int64_t after, size_t prefix_size,
                               struct stored_game *found)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_NEXT_IN_PLAY,
                      SELECT_GAMES "INDEXED BY games_by_worth WHERE worth IS NULL AND "
                                   "left_at IS NULL AND number > ? ORDER BY number");
    sqlite3_bind_int64(query, 1, after);
    return read_game(store, query, prefix_size, found);
}

bool stored_games_find_left_by(struct store *store, int64_t left_at, size_t prefix_size,
                               struct stored_game *found)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_EXPIRED,
                                        SELECT_GAMES "WHERE " OF_ANY_WORTH " AND left_at <= ?");
    sqlite3_bind_int64(query, 1, left_at);
    return read_game(store, query, prefix_size, found);
}

bool stored_games_find_least_worth(struct store *store, size_t prefix_size,
                                   struct stored_game *found)
{
    sqlite3_stmt *query = sql_statement(
        store, SQL_FIND_LEAST_WORTH, SELECT_GAMES "WHERE " OF_ANY_WORTH " ORDER BY worth, left_at");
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

bool archive_add(struct store *store, const struct game *game)
{
    return run_with_game(
        store, sql_statement(store, SQL_ARCHIVE, "INSERT INTO archive " GAME_VALUES), 0, game);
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
