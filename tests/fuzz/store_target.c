/* What a data file can hold after an operator's edit or a disk's fault. A row is written as its
 * values, with '|' after each: nothing for NULL, an integer, 'X' and a blob in hex, or else text.
 */
#include "clients/common/whole_file.h"
#include "protocol/strategy/strategy.h"
#include "server/store/internal.h"
#include "server/store/store.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/scratch.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/two_clients.h"

#include <fcntl.h>
#include <unistd.h>

enum { VERSION_COUNT = FORMAT_VERSION };

static unsigned hex_digit(char digit)
{
    return (unsigned)(ascii_is_digit(digit) ? digit - '0' : digit - 'a' + 10) % 16;
}

static struct buffer from_hex(struct text hex)
{
    struct buffer bytes = {0};
    for (size_t i = 0; i + 1 < hex.length; i += 2) {
        char byte = (char)(hex_digit(hex.start[i]) * 16 + hex_digit(hex.start[i + 1]));
        buffer_append(&bytes, &byte, 1);
    }
    return bytes;
}

static void bind_value(sqlite3_stmt *statement, int place, struct text value)
{
    struct text digits = value;
    bool is_negative = text_take(&digits, '-');
    uint64_t number = 0;
    if (text_to_number(digits, &number)) {
        sqlite3_bind_int64(statement, place, (int64_t)(is_negative ? 0 - number : number));
    } else if (text_take(&value, 'X')) {
        struct buffer blob = from_hex(value);
        sqlite3_bind_blob(statement, place, buffer_text(&blob).start, (int)blob.length,
                          SQLITE_TRANSIENT);
        buffer_free(&blob);
    } else if (value.length > 0) {
        sqlite3_bind_text(statement, place, value.start, (int)value.length, SQLITE_STATIC);
    }
}

/* `start` is followed by that many parameters, in brackets. */
static sqlite3_stmt *prepare(sqlite3 *database, const char *start, int count)
{
    char sql[256];
    snprintf(sql, sizeof sql, "%s VALUES (?%.*s)", start, 2 * (count - 1),
             ",?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?");
    sqlite3_stmt *statement = NULL;
    HOLDS(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static void bind_row(sqlite3_stmt *statement, struct text values)
{
    for (int place = 1; values.length > 0; place++)
        bind_value(statement, place, text_take_until(&values, '|'));
}

/* A database in memory, with the tables of that version of the format. Roll back what is begun. */
static sqlite3 *empty_database(int version)
{
    static sqlite3 *databases[VERSION_COUNT];
    sqlite3 **database = &databases[version - 1];
    if (*database)
        return *database;
    struct buffer dump = {0};
    HOLDS(whole_file_read(path_format("tests/formats/version-%d.sql", version).text, INT32_MAX,
                          &dump));
    struct buffer schema = {0};
    buffer_add(&schema, "PRAGMA page_size = 1024;");
    for (struct text rest = buffer_text(&dump); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        if (!text_starts_with(line, "INSERT"))
            buffer_printf(&schema, "%.*s\n", (int)line.length, line.start);
    }
    buffer_append(&schema, "", 1);
    HOLDS(sqlite3_open(":memory:", database) == SQLITE_OK);
    HOLDS(sqlite3_exec(*database, schema.bytes, NULL, NULL, NULL) == SQLITE_OK);
    buffer_free(&schema);
    buffer_free(&dump);
    return *database;
}

static bool has_table(sqlite3 *database, const struct name *name)
{
    return !text_starts_with(text_of(name->text), "sqlite_") &&
           sqlite3_table_column_metadata(database, "main", name->text, NULL, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

/* A row that no table takes is left out. */
static void insert(sqlite3 *database, struct text line)
{
    char sql[64];
    struct name table;
    sqlite3_stmt *statement = NULL;
    if (!text_to_name(text_take_until(&line, '|'), &table) || !has_table(database, &table))
        return;
    snprintf(sql, sizeof sql, "SELECT * FROM %s", table.text);
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    int count = sqlite3_column_count(statement);
    sqlite3_finalize(statement);
    snprintf(sql, sizeof sql, "INSERT INTO %s", table.text);
    statement = prepare(database, sql, count);
    bind_row(statement, line);
    sqlite3_step(statement);
    sqlite3_finalize(statement);
}

/* Consumes the lines TABLE|VALUES up to an empty one. */
static struct file_path write_data_file(int version, struct text *rest)
{
    sqlite3 *database = empty_database(version);
    HOLDS(sqlite3_exec(database, "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
    for (struct text line; (line = text_take_until(rest, '\n')).length > 0;)
        insert(database, line);
    sqlite3_int64 size = 0;
    unsigned char *bytes = sqlite3_serialize(database, "main", &size, 0);
    HOLDS(bytes && sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL) == SQLITE_OK);
    scratch_clear();
    struct file_path path = scratch_write("games.db", (struct text){(char *)bytes, (size_t)size});
    sqlite3_free(bytes);
    return path;
}

/* A file is refused and left as it is; or it serves the commands that follow its rows, and can be
 * opened again. The heading is the version of its format. */
static void read_file(struct text heading, struct text body)
{
    int version = 1 + (unsigned char)(text_peek(heading) - '1') % VERSION_COUNT;
    struct file_path path = write_data_file(version, &body);
    struct buffer before = scratch_read("games.db");
    if (two_clients_run(path.text, body)) {
        HOLDS(two_clients_run(path.text, text_of("")));
    } else {
        struct buffer after = scratch_read("games.db");
        HOLDS(texts_equal(buffer_text(&before), buffer_text(&after)));
        buffer_free(&after);
    }
    buffer_free(&before);
}

/* Runs a query that has been given its values. Release the game, if they are one. */
static struct game *game_from(sqlite3_stmt *query)
{
    HOLDS(sqlite3_step(query) == SQLITE_ROW);
    struct game *game = game_row_read(query, 0);
    sqlite3_reset(query);
    sqlite3_clear_bindings(query);
    return game;
}

static sqlite3_stmt *prepared(const char *sql)
{
    sqlite3_stmt *statement = NULL;
    HOLDS(sqlite3_prepare_v2(empty_database(VERSION_COUNT), sql, -1, &statement, NULL) ==
          SQLITE_OK);
    return statement;
}

/* Saves the game as a row of the archive, and reads that row back. */
static struct game *saved_and_read(const struct game *game, int number)
{
    static struct store store;
    store.database = empty_database(VERSION_COUNT);
    sqlite3_stmt *insert = prepared("INSERT INTO archive " GAME_VALUES);
    HOLDS(game_row_write(&store, insert, number, game, WITH_SECRETS));
    sqlite3_finalize(insert);
    sqlite3_stmt *query = prepared("SELECT " GAME_COLUMNS " FROM archive ORDER BY number DESC");
    struct game *again = game_from(query);
    sqlite3_finalize(query);
    HOLDS(again);
    return again;
}

/* The first of GAME_COLUMNS is `number`, which is all that may differ. */
static void check_archive_has_one_game_twice(void)
{
    sqlite3_stmt *query =
        prepared("SELECT count(*) FROM (SELECT DISTINCT 0 * " GAME_COLUMNS " FROM archive)");
    HOLDS(sqlite3_step(query) == SQLITE_ROW && sqlite3_column_int(query, 0) == 1);
    sqlite3_finalize(query);
}

/* A game that loads is saved as a row that loads, and is then saved the same. */
static void read_game(struct text heading, struct text body)
{
    (void)heading;
    static sqlite3_stmt *query;
    if (!query)
        query = prepare(empty_database(VERSION_COUNT), "", COLUMN_COUNT);
    bind_row(query, text_take_until(&body, '\n'));
    struct game *game = game_from(query);
    if (!game)
        return;
    sqlite3 *database = empty_database(VERSION_COUNT);
    HOLDS(sqlite3_exec(database, "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
    struct game *again = saved_and_read(game, 1);
    game_release(saved_and_read(again, 2));
    check_archive_has_one_game_twice();
    HOLDS(sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL) == SQLITE_OK);
    game_release(again);
    game_release(game);
}

/* Habits have one form, and damaged ones are as none. The heading has their rules. */
static void read_habits(struct text heading, struct text body)
{
    struct rule_options options;
    struct habits habits;
    unsigned char again[HABITS_PACKED_LIMIT];
    if (!rule_options_parse(&options, &battleship_kind, heading, &(struct refusal){0}))
        return;
    if (habits_unpack(&habits, &options.rules, (const unsigned char *)body.start, body.length))
        HOLDS(texts_equal(body, (struct text){(char *)again, habits_pack(&habits, again)}));
    else
        HOLDS(habits_games(&habits) == 0);
}

static enum log_match match_of(struct text log_bytes, int file)
{
    int log = open(scratch_write("games.db-wal", log_bytes).text, O_RDONLY);
    enum log_match match = log_match_file(log, file);
    close(log);
    return match;
}

/* The start of a data file, and then its write-ahead log. Frames that are added to a log never make
 * it empty, nor another file's once it was this one's. */
static void read_log(struct text heading, struct text body)
{
    enum { FILE_START = 512 };
    (void)heading;
    if (body.length < FILE_START)
        return;
    int file =
        open(scratch_write("games.db", (struct text){body.start, FILE_START}).text, O_RDONLY);
    text_skip(&body, FILE_START);
    enum log_match early = match_of((struct text){body.start, body.length / 2}, file);
    enum log_match late = match_of(body, file);
    HOLDS(early == LOG_IS_EMPTY || late != LOG_IS_EMPTY);
    HOLDS(early != LOG_IS_OWN || late == LOG_IS_OWN);
    close(file);
}

void fuzz_store(struct text input)
{
    static const struct reader readers[] = {{"file", read_file},
                                            {"game", read_game},

                                            {"habits", read_habits},
                                            {"log", read_log}};
    run_reader(readers, COUNT_OF(readers), input);
}
