#include "server/store/sql.h"

#include <stdarg.h>
#include <stdio.h>

bool store_fail(struct store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(store->problem, sizeof store->problem, format, arguments);
    va_end(arguments);
    return false;
}

bool sql_fail(struct store *store)
{
    int code = sqlite3_errcode(store->database);
    bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_CONSTRAINT;
    return store_fail(store, damaged ? "it is damaged (%s); restore a backup" : "%s",
                      sqlite3_errmsg(store->database));
}

const char *store_problem(const struct store *store)
{
    return store->problem;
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

bool sql_execute(struct store *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(store);
}

bool sql_begin_repairs(struct store *store)
{
    return !sqlite3_get_autocommit(store->database) || sql_execute(store, "BEGIN IMMEDIATE");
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

void sql_close(struct store *store)
{
    for (int i = 0; i < SQL_COUNT; i++)
        sqlite3_finalize(store->statements[i]);
    sqlite3_close(store->database);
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
