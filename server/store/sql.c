/* Thin helpers over SQLite's interface, which note in the store why a call failed. */
#include "server/store/internal.h"

#include <stdarg.h>
#include <stdio.h>

/* The Makefile turns each .sql file into a list of bytes. */
static const char schema[] = {
#include "server/store/schema.sql.inc"
    0};

bool store_fail(struct store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(store->problem, sizeof store->problem, format, arguments);
    va_end(arguments);
    return false;
}

bool store_fail_damaged(struct store *store, const char *detail)
{
    return store_fail(store, "it is damaged (%s); restore a backup", detail);
}

bool sql_fail(struct store *store)
{
    int code = sqlite3_errcode(store->database);
    const char *message = sqlite3_errmsg(store->database);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_CONSTRAINT)
        return store_fail_damaged(store, message);
    return store_fail(store, "%s", message);
}

bool sql_execute(struct store *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(store);
}

bool sql_ask_number(struct store *store, const char *sql, int *number)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    bool answered = (statement && sqlite3_step(statement) == SQLITE_ROW) || sql_fail(store);
    if (answered)
        *number = sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    return answered;
}

bool sql_probe(struct store *store, const char *sql)
{
    if (sql_execute(store, sql))
        return true;
    const char *message = sqlite3_errmsg(store->database);
    if (strstr(message, "no such "))
        store_fail_damaged(store, message);
    return false;
}

bool sql_create_tables(struct store *store)
{
    return sql_execute(store, schema);
}

bool sql_copy_into(struct store *store, const char *name)
{
    sqlite3_stmt *vacuum = sql_statement(store, SQL_COPY, "VACUUM INTO ?");
    sql_bind_text(vacuum, 1, name);
    return sql_run(store, vacuum);
}

bool sql_begin_startup(struct store *store)
{
    return !sqlite3_get_autocommit(store->database) || sql_execute(store, "BEGIN IMMEDIATE");
}

void sql_roll_back(struct store *store)
{
    /* After some errors SQLite has rolled back by itself. */
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
}

void sql_keep_log_at_close(struct store *store, bool keep)
{
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)keep, NULL);
}

void sql_close(struct store *store)
{
    for (int i = 0; i < SQL_COUNT; i++)
        sqlite3_finalize(store->statements[i]);
    sqlite3_close(store->database);
}

sqlite3_stmt *sql_statement(struct store *store, enum statement which, const char *text)
{
    sqlite3_stmt **statement = &store->statements[which];
    if (!*statement && sqlite3_prepare_v3(store->database, text, -1, SQLITE_PREPARE_PERSISTENT,
                                          statement, NULL) != SQLITE_OK)
        sql_fail(store);
    return *statement;
}

void sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text)
{
    if (text[0] != '\0')
        sqlite3_bind_text(statement, parameter, text, -1, SQLITE_STATIC);
}

bool sql_finish(struct store *store, sqlite3_stmt *statement, int status)
{
    if (!statement)
        return false;
    bool fine = status == SQLITE_DONE || status == SQLITE_ROW || sql_fail(store);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return fine;
}

bool sql_run(struct store *store, sqlite3_stmt *statement)
{
    return sql_finish(store, statement, sqlite3_step(statement));
}

bool sql_run_with(struct store *store, sqlite3_stmt *statement, int64_t number)
{
    sqlite3_bind_int64(statement, 1, number);
    return sql_run(store, statement);
}

struct text sql_column(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return (struct text){bytes ? bytes : "",
                         bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0};
}

struct name sql_column_word(sqlite3_stmt *statement, int column)
{
    struct text text = sql_column(statement, column);
    struct name word = {{0}};
    for (size_t i = 0; i < text.length && i < NAME_LIMIT; i++) {
        char c = text.start[i];
        bool fits = ascii_is_letter(c) || ascii_is_digit(c) || c == '.' || c == '-' || c == ':';
        word.text[i] = fits ? c : '_';
    }
    return word;
}

bool row_write(struct store *store, sqlite3_stmt *change, const struct row *row)
{
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const struct value *value = &row->values[column];
        const struct text *bytes = &value->bytes;
        if (value->type == VALUE_NUMBER)
            sqlite3_bind_int64(change, column + 1, value->number);
        else if (value->type == VALUE_TEXT)
            sqlite3_bind_text(change, column + 1, bytes->start, (int)bytes->length, SQLITE_STATIC);
        else if (value->type == VALUE_BLOB)
            sqlite3_bind_blob(change, column + 1, bytes->start, (int)bytes->length, SQLITE_STATIC);
    }
    return sql_run(store, change);
}
