/* Everything that reads the data files of earlier releases, formats 1 to 7. A start converts such a
 * file before it loads a game, so the rest of the server sees only the current format. */
#include "server/store/internal.h"

#include "protocol/base/base.h"
#include "protocol/games/robots.h"
#include "server/os/os.h"
#include "server/store/store.h"

#include <stdio.h>
#include <sys/file.h>

/* The servers of earlier releases lock the file with flock, which file_claim does not see. */
bool old_server_is_absent(int file)
{
    return flock(file, LOCK_SH | LOCK_NB) == 0 && flock(file, LOCK_UN) == 0;
}

/* ---- Version 5, whose differences all earlier versions have too ----
 *
 * A script had one byte for each shot, its square counted row by row, if the game's NEW had named
 * no rules. And in a finished match from version 1, the other player's seat had no id. */

/* The SQL function two_bytes_each(script). */
static void two_bytes_each(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const unsigned char *shots = sqlite3_value_blob(values[0]);
    size_t length = (size_t)sqlite3_value_bytes(values[0]);
    char *script = sqlite3_malloc64(length * MOVE_SIZE);
    if (!script) {
        sqlite3_result_error_nomem(call);
        return;
    }
    for (size_t i = 0; i < length; i++)
        put_number(script + i * MOVE_SIZE,
                   (uint64_t)rules_square_numbered(&classic_rules, shots[i]), MOVE_SIZE);
    sqlite3_result_blob64(call, script, length * MOVE_SIZE, sqlite3_free);
}

/* Nobody is ever told the ids that are made up here. They let the table treat all seats alike. */
static bool convert_rows(struct store *store)
{
    sqlite3_create_function(store->database, "two_bytes_each", 1, SQLITE_UTF8, NULL, two_bytes_each,
                            NULL, NULL);
    return sql_execute(store, "UPDATE games SET script = two_bytes_each(script) "
                              "WHERE rules IS NULL AND length(script) > 0;"
                              "UPDATE archive SET script = two_bytes_each(script) "
                              "WHERE rules IS NULL AND length(script) > 0;"
                              "UPDATE games SET first_id = lower(hex(randomblob(10))) "
                              "WHERE first_id IS NULL AND forgotten & 1;"
                              "UPDATE games SET second_id = lower(hex(randomblob(10))) "
                              "WHERE second_id IS NULL AND forgotten & 2");
}

static bool convert_version_5(struct store *store)
{
    return sql_begin_startup(store) && sql_create_tables(store) && convert_rows(store);
}

/* ---- Version 1 ----
 *
 * It had a row for each player, with one byte for each shot. from_version_1.sql does most of the
 * conversion. */

static const char from_version_1[] = {
#include "server/store/from_version_1.sql.inc"
    0};

/* Writes a move, and returns where the next one goes. */
static char *add_move(char *end, int square, int side, bool opens_round)
{
    struct move move = move_of(rules_square_numbered(&classic_rules, square), side, opens_round, 0);
    put_number(end, move.bits, MOVE_SIZE);
    return end + MOVE_SIZE;
}

/* The SQL function moves_of(first's shots, second's shots, first's pending shot, second's pending
 * shot), which gives the column `moves`. It does not check the shots: an impossible one is refused
 * when the game is loaded. */
static void moves_of(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    char moves[MOST_MOVES * MOVE_SIZE];
    char *end = moves;
    for (int round = 0; round <= rules_squares(&classic_rules); round++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const unsigned char *shots = sqlite3_value_blob(values[side]);
            if (shots && round < sqlite3_value_bytes(values[side]))
                end = add_move(end, shots[round], side, side == FIRST_SIDE);
        }
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (sqlite3_value_type(values[SIDE_COUNT + side]) != SQLITE_NULL)
            end = add_move(end, (uint8_t)sqlite3_value_int(values[SIDE_COUNT + side]), side, true);
    }
    sqlite3_result_blob(call, moves, (int)(end - moves), SQLITE_TRANSIENT);
}

static bool convert_version_1(struct store *store)
{
    sqlite3_create_function(store->database, "moves_of", 2 * SIDE_COUNT, SQLITE_UTF8, NULL,
                            moves_of, NULL, NULL);
    /* Without the pragma, renaming the table would rewrite an operator's own views and triggers. */
    return sql_execute(store, "PRAGMA legacy_alter_table = ON; BEGIN IMMEDIATE;"
                              "ALTER TABLE games RENAME TO games_1") &&
           sql_create_tables(store) && sql_execute(store, from_version_1) && convert_rows(store);
}

/* ---- Versions 2 to 4 ----
 *
 * These wrote each commit as one row of a table `journal`, and brought `games` up to date later.
 * All numbers in the journal have their lowest byte first. Its columns are:
 *
 * - `number`: the previous row's number, plus the lengths of that row's other two columns, plus 1.
 *   A missing row therefore shows as a gap.
 * - `moves`: for each game, its number (6 bytes), how many moves it had before (4 bytes), how many
 *   follow (1 byte), and those moves. `games` may have them already, or no longer have that game.
 * - `rows`: deferred changes to `games`. Each is a letter (S to save, D to delete, A to move to the
 *   archive) and then every column. A column is its enum value_type, followed by 8 bytes for a
 *   number, or by a length in 2 bytes and that many bytes. An empty `rows` says that all earlier
 *   changes have been made. */
enum { GAME_SIZE = 6, ORDINAL_SIZE = 4, NUMBER_SIZE = 8, LENGTH_SIZE = 2 };

static bool fail_in_journal(struct store *store)
{
    return store_fail_damaged(store, "in the table journal");
}

/* Joins the first column of all rows in one buffer, so that the query is over before the caller
 * changes any table. */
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
    row.values[NUMBER].type = VALUE_NULL; /* The archive numbers its rows itself. */
    return stored_games_delete(store, number) &&
           (letter == 'D' || write_row(store, "INSERT INTO archive " GAME_VALUES, &row));
}

static bool make_deferred_changes(struct store *store)
{
    struct buffer all = {0};
    bool made = sql_begin_startup(store) &&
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

/* Plays those of the moves that the record lacks. `ordinal` is the position of the first of them in
 * the game. The journal keeps it in 32 bits, so it may have wrapped around. */
static bool add_new_moves(struct record *record, uint64_t ordinal, struct text moves)
{
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE), ordinal++) {
        /* Robot World may have dropped its earliest moves. */
        uint64_t made = record->rules.kind == &robots_kind ? record->rounds : record->move_count;
        uint32_t ahead = (uint32_t)(ordinal - made);
        struct move move = get_move(moves.start);
        if (ahead <= INT32_MAX &&
            (ahead != 0 || !record_reserve(record, 1) || !record_fire_again(record, &move, 1)))
            return false;
    }
    return true;
}

/* Writes one game's moves from the journal into its row. A damaged row is skipped here, and is
 * reported when the games are loaded. */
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
    if (!stored_games_next_loaded(store, (int64_t)number - 1, 0, &found))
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

/* These versions did not list the names that have owners. We take those that are known to have had
 * an account: the ones with an account's habits, and the ones that were barred. */
static bool convert_with_journal(struct store *store)
{
    return make_deferred_changes(store) &&
           sql_execute(store, "ALTER TABLE games ADD COLUMN worth INTEGER;"
                              "ALTER TABLE games ADD COLUMN left_at INTEGER;"
                              "ALTER TABLE games ADD COLUMN first_state TEXT;"
                              "ALTER TABLE games ADD COLUMN second_state TEXT") &&
           sql_create_tables(store) && convert_rows(store) && fold_in_journal(store) &&
           sql_execute(store, "REPLACE INTO owners SELECT name FROM habits WHERE account "
                              "UNION SELECT name FROM barred");
}

/* ---- Any earlier version ---- */

bool old_format_probe(struct store *store, int version)
{
    bool has_journal = version >= 2 && version <= 4;
    return !has_journal || sql_probe(store, "SELECT number, moves, rows FROM journal LIMIT 0");
}

bool any_format_count_ids(struct store *store, int *count)
{
    int version = 0;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version == 1) /* It has a row for each player of a match. */
        return sql_ask_number(store, "SELECT count(*) FROM games", count);
    return (version >= 5 || make_deferred_changes(store)) && stored_games_count_ids(store, count);
}

static bool fail_to_convert(struct store *store)
{
    char cause[256];
    snprintf(cause, sizeof cause, "%.250s", store->problem);
    return store_fail(store, "it is unchanged, as converting it to format version %d failed: %s",
                      FORMAT_VERSION, cause);
}

bool old_format_convert(struct store *store)
{
    int version = 0;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version == FORMAT_VERSION)
        return true;
    store->is_converted = true;
    if (version >= 6) /* These only lack some tables and indexes. Their rows mean the same now. */
        return (sql_begin_startup(store) && sql_create_tables(store)) || fail_to_convert(store);
    if (version == 5)
        return convert_version_5(store) || fail_to_convert(store);
    store->lacked_owners = true;
    bool converted = version == 1 ? convert_version_1(store) : convert_with_journal(store);
    /* These files do not say which limits they were served with, and no game may be lost. */
    return (converted && limits_fit_contents(store)) || fail_to_convert(store);
}

bool old_format_commit(struct store *store)
{
    if (!sql_execute(store, "COMMIT"))
        return fail_to_convert(store);
    log_line(LEVEL_INFO, "converted %s to format version %d, which earlier releases cannot open",
             store->path, FORMAT_VERSION);
    return true;
}

/* The + keeps SQLite from going through the index of the column that it is changing. */
bool old_format_favour_owners(struct store *store)
{
    return sql_run_with(store,
                        sql_statement(store, SQL_FAVOUR_OWNERS,
                                      "UPDATE games SET worth = worth + ?1 WHERE +worth <= ?1 AND "
                                      "(first_name IN owners OR second_name IN owners)"),
                        WORTH_OF_AN_ACCOUNT);
}
