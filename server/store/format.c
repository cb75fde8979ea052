#include "server/store/format.h"

#include "server/os/log.h"
#include "server/store/columns.h"

#include <stdio.h>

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
    if (version >= 2) /* it only lacks some tables */
        return (sql_execute(store, "BEGIN IMMEDIATE") && sql_execute(store, schema)) ||
               fail_to_convert(store);
    sqlite3_create_function(store->database, "moves_of", 2 * SIDE_COUNT, SQLITE_UTF8, NULL,
                            moves_of, NULL, NULL);
    /* The pragma leaves an operator's own views and triggers alone. */
    return (sql_execute(store, "PRAGMA legacy_alter_table = ON; BEGIN IMMEDIATE;"
                               "ALTER TABLE games RENAME TO games_1") &&
            sql_execute(store, schema) && sql_execute(store, from_version_1)) ||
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
