#include "server/store/format.h"

#include "protocol/base/base.h"
#include "server/os/os.h"
#include "server/store/game_rows.h"
#include "server/store/remembered.h"
#include "server/store/stored_games.h"

#include <stdio.h>
#include <stdlib.h>

/* The Makefile turns the .sql files into these lists of bytes. */
static const char schema[] = {
#include "server/store/schema.sql.inc"
    0};
static const char from_version_1[] = {
#include "server/store/from_version_1.sql.inc"
    0};

bool format_create(struct store *store)
{
    return sql_execute(store, "BEGIN IMMEDIATE") && sql_execute(store, schema) &&
           sql_execute(store, "COMMIT");
}

static void add_move(struct column *column, int square, int side, bool opens_round)
{
    struct move move = move_of(rules_square_numbered(&classic_rules, square), side, opens_round, 0);
    add_moves(column, &move, 1);
}

/* In SQL: moves_of(first's shots, second's shots, first's pending shot, second's). Version 1 had a
 * byte for each shot. What no game could hold is passed on, to be refused when it is loaded. */
static void moves_of(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    struct column column;
    column.length = 0;
    for (int round = 0; round <= rules_squares(&classic_rules); round++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const unsigned char *shots = sqlite3_value_blob(values[side]);
            if (shots && round < sqlite3_value_bytes(values[side]))
                add_move(&column, shots[round], side, side == FIRST_SIDE);
        }
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (sqlite3_value_type(values[SIDE_COUNT + side]) != SQLITE_NULL)
            add_move(&column, (uint8_t)sqlite3_value_int(values[SIDE_COUNT + side]), side, true);
    }
    sqlite3_result_blob(call, column.bytes, (int)column.length, SQLITE_TRANSIENT);
}

/* Versions 2 to 4 had a table `journal`, with a row for each recent commit. All numbers in it have
 * their low bytes first.
 *
 * - `number` is the row before's, plus the lengths of its other two columns, plus 1.
 * - `moves` has, for each game: its number (6 bytes), how many moves it had (4), how many follow
 * (1), and those. `games` may have them already, or no longer have that game.
 * - `rows` has changes to `games` that were put off. Each is a letter (S save, D delete, A move to
 *   the archive) and then each column: its enum value_type, and then 8 bytes for a number, or a
 *   length in 2 bytes and that many. An empty value says that all earlier ones have been made. */
enum { GAME_SIZE = 6, ORDINAL_SIZE = 4, NUMBER_SIZE = 8, LENGTH_SIZE = 2 };

static bool fail_in_journal(struct store *store)
{
    return store_fail(store, "it is damaged (in the table journal); restore a backup");
}

/* Reads the first column of all rows into one buffer, so that tables can change meanwhile. */
static bool gather(struct store *store, const char *sql, struct buffer *all)
{
    sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(store->database, sql, -1, &query, NULL);
    while (query && (status = sqlite3_step(query)) == SQLITE_ROW)
        buffer_append(all, sql_column(query, 0).start, sql_column(query, 0).length);
    bool is_whole = status == SQLITE_DONE || sql_fail(store);
    sqlite3_finalize(query);
    return is_whole && (!all->failed || store_fail(store, "no memory is left"));
}

static bool take_number(struct text *packed, size_t size, uint64_t *number)
{
    if (packed->length < size)
        return false;
    *number = get_number(packed->start, size);
    text_skip(packed, size);
    return true;
}

static bool take_value(struct text *packed, struct value *value)
{
    uint64_t number = 0;
    if (!take_number(packed, 1, &number) || number > VALUE_BLOB)
        return false;
    *value = (struct value){.type = (enum value_type)number};
    if (value->type == VALUE_NULL)
        return true;
    if (!take_number(packed, value->type == VALUE_NUMBER ? NUMBER_SIZE : LENGTH_SIZE, &number))
        return false;
    if (value->type == VALUE_NUMBER) {
        value->number = (int64_t)number;
        return true;
    }
    value->bytes = (struct text){packed->start, (size_t)number};
    if (number > packed->length)
        return false;
    text_skip(packed, value->bytes.length);
    return true;
}

static bool unpack_row(struct text *packed, struct row *row)
{
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!take_value(packed, &row->values[column]))
            return false;
    }
    return row->values[NUMBER].type == VALUE_NUMBER;
}

static bool write_row(struct store *store, const char *sql, const struct row *row)
{
    sqlite3_stmt *change = NULL;
    bool written = sqlite3_prepare_v2(store->database, sql, -1, &change, NULL) == SQLITE_OK
                       ? row_write(store, change, row)
                       : sql_fail(store);
    sqlite3_finalize(change);
    return written;
}

static bool make_change(struct store *store, struct text *packed)
{
    uint64_t letter = 0;
    struct row row;
    if (!take_number(packed, 1, &letter) || (letter != 'S' && letter != 'D' && letter != 'A') ||
        !unpack_row(packed, &row))
        return fail_in_journal(store);
    if (letter == 'S')
        return write_row(store, "REPLACE INTO games " GAME_VALUES, &row);
    int64_t number = row.values[NUMBER].number;
    row.values[NUMBER].type = VALUE_NULL; /* the archive has numbers of its own */
    return stored_games_delete(store, number) &&
           (letter == 'D' || write_row(store, "INSERT INTO archive " GAME_VALUES, &row));
}

static bool make_put_off_changes(struct store *store)
{
    struct buffer all = {0};
    bool made = sql_begin_repairs(store) &&
                gather(store,
                       "SELECT rows FROM journal WHERE length(rows) > 0 AND number > "
                       "(SELECT coalesce(max(number), 0) FROM journal WHERE length(rows) = 0) "
                       "ORDER BY number",
                       &all);
    for (struct text packed = buffer_text(&all); made && packed.length > 0;)
        made = make_change(store, &packed);
    buffer_free(&all);
    return made;
}

/* The count of moves is in 32 bits, and may have wrapped. */
static bool add_new_moves(struct record *record, uint64_t ordinal, struct text moves)
{
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE), ordinal++) {
        uint32_t ahead = (uint32_t)(ordinal - record_moves_made(record));
        if (ahead <= INT32_MAX && (ahead != 0 || !record_reserve(record, 1) ||
                                   !record_fire_again(record, get_move(moves.start))))
            return false;
    }
    return true;
}

/* Writes one game's moves from the journal into its row. A row that is damaged is left for the
 * loading to find. */
static bool fold_in_moves(struct store *store, struct text *journal)
{
    uint64_t number = 0;
    uint64_t ordinal = 0;
    uint64_t count = 0;
    if (!take_number(journal, GAME_SIZE, &number) ||
        !take_number(journal, ORDINAL_SIZE, &ordinal) || !take_number(journal, 1, &count) ||
        journal->length < count * MOVE_SIZE)
        return fail_in_journal(store);
    struct text moves = {journal->start, (size_t)count * MOVE_SIZE};
    text_skip(journal, moves.length);
    struct stored_game found;
    if (!stored_games_next_in_play(store, (int64_t)number - 1, 0, &found))
        return false;
    if (!found.game)
        return true;
    bool folded = found.number != (int64_t)number ||
                  ((add_new_moves(&found.game->record, ordinal, moves) || fail_in_journal(store)) &&
                   stored_games_update(store, found.number, found.game));
    game_release(found.game);
    return folded;
}

static bool fold_in_journal(struct store *store)
{
    int gaps = 0;
    struct buffer all = {0};
    bool folded =
        sql_ask_number(store,
                       "SELECT count(*) FROM (SELECT number, lag(number + length(moves) + "
                       "coalesce(length(rows), 0) + 1) OVER (ORDER BY number) AS due "
                       "FROM journal) WHERE number != due",
                       &gaps) &&
        (gaps == 0 || fail_in_journal(store)) &&
        gather(store, "SELECT moves FROM journal ORDER BY number", &all);
    for (struct text journal = buffer_text(&all); folded && journal.length > 0;)
        folded = fold_in_moves(store, &journal);
    buffer_free(&all);
    return folded && sql_execute(store, "DROP TABLE journal");
}

/* These versions did not list the names that have owners, so we go by their traces. */
static bool convert_with_journal(struct store *store)
{
    return make_put_off_changes(store) &&
           sql_execute(store, "ALTER TABLE games ADD COLUMN worth INTEGER;"
                              "ALTER TABLE games ADD COLUMN left_at INTEGER;"
                              "ALTER TABLE games ADD COLUMN first_state TEXT;"
                              "ALTER TABLE games ADD COLUMN second_state TEXT") &&
           sql_execute(store, schema) && fold_in_journal(store) &&
           sql_execute(store, "REPLACE INTO owners SELECT name FROM habits WHERE account "
                              "UNION SELECT name FROM barred");
}

bool format_count_games(struct store *store, int *count)
{
    int version = 0;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version == 1) /* it has a row for each player of a match */
        return sql_ask_number(store, "SELECT count(*) FROM games", count);
    return (version == FORMAT_VERSION || make_put_off_changes(store)) &&
           sql_ask_number(store,
                          "SELECT count(*) + total(room NOT NULL AND forgotten IS NULL) FROM games",
                          count);
}

/* Older files do not say which bounds they were served with, so what they hold must fit. */
static bool fit_bounds(struct store *store)
{
    int archived = 0;
    int games = 0;
    return sql_ask_number(store, "SELECT count(*) FROM archive", &archived) &&
           format_count_games(store, &games) &&
           (archived <= ARCHIVE_IN_FILE ||
            remembered_set_bound(store, ARCHIVE_OPTION, (size_t)archived)) &&
           (games <= GAMES_KEPT_IN_FILE ||
            remembered_set_bound(store, KEEP_GAMES_OPTION, (size_t)games));
}

static bool fail_to_convert(struct store *store)
{
    char cause[256];
    snprintf(cause, sizeof cause, "%.250s", store->problem);
    return store_fail(store, "it is unchanged, as converting it to format version %d failed: %s",
                      FORMAT_VERSION, cause);
}

bool format_convert(struct store *store)
{
    int version = 0;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version == FORMAT_VERSION)
        return true;
    store->is_converted = true;
    if (version >= 2)
        return (convert_with_journal(store) && fit_bounds(store)) || fail_to_convert(store);
    sqlite3_create_function(store->database, "moves_of", 2 * SIDE_COUNT, SQLITE_UTF8, NULL,
                            moves_of, NULL, NULL);
    /* The pragma leaves an operator's own views and triggers alone. */
    return (sql_execute(store, "PRAGMA legacy_alter_table = ON; BEGIN IMMEDIATE;"
                               "ALTER TABLE games RENAME TO games_1") &&
            sql_execute(store, schema) && sql_execute(store, from_version_1) &&
            fit_bounds(store)) ||
           fail_to_convert(store);
}

bool format_commit(struct store *store)
{
    if (sqlite3_get_autocommit(store->database))
        return true;
    if (!store->is_converted)
        return sql_execute(store, "COMMIT");
    if (!sql_execute(store, "COMMIT"))
        return fail_to_convert(store);
    log_line(LEVEL_INFO, "converted %s to format version %d, which earlier releases cannot open",
             store->path, FORMAT_VERSION);
    return true;
}
