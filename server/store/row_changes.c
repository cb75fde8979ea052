#include "server/store/row_changes.h"

#define STILL_PUT_OFF                                                                              \
    "SELECT rows FROM journal WHERE length(rows) > 0 AND number > "                                \
    "(SELECT coalesce(max(number), 0) FROM journal WHERE length(rows) = 0) ORDER BY number"
#define SAY_ALL_ARE_MADE                                                                           \
    "INSERT INTO journal SELECT number + length(moves) + coalesce(length(rows), 0) + 1, x'', x'' " \
    "FROM journal ORDER BY number DESC LIMIT 1"

bool row_change_make(struct store *store, struct archive *archive, enum row_change change,
                     const struct row *row)
{
    if (change == ROW_SAVED)
        return row_insert(
            store, sql_statement(store, SQL_SAVE_GAME, "REPLACE INTO games " GAME_VALUES), row);
    sqlite3_stmt *delete =
        sql_statement(store, SQL_DELETE_GAME, "DELETE FROM games WHERE number = ?");
    return sql_run_with(store, delete, row->values[NUMBER].number) &&
           (change == ROW_DROPPED || archive_add(archive, store, row));
}

void row_change_put_off(struct buffer *rows, enum row_change change, const struct row *row)
{
    buffer_append(rows, &(char){(char)change}, 1);
    row_pack(rows, row);
}

static bool make_all(struct store *store, struct archive *archive, struct text packed)
{
    while (packed.length > 0) {
        enum row_change change = (enum row_change)text_peek(packed);
        struct row row;
        text_skip(&packed, 1);
        if ((change != ROW_SAVED && change != ROW_DROPPED && change != ROW_ARCHIVED) ||
            !row_unpack(&packed, &row))
            return store_fail(store, "it is damaged (in the table journal); restore a backup");
        if (!row_change_make(store, archive, change, &row))
            return false;
    }
    return true;
}

bool row_changes_recover(struct store *store, struct archive *archive)
{
    struct buffer all = {0};
    sqlite3_stmt *query = sql_statement(store, SQL_LOAD_PUT_OFF, STILL_PUT_OFF);
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW)
        buffer_append(&all, sql_column(query, 0).start, sql_column(query, 0).length);
    bool made = sql_finish(store, query, status) &&
                (!all.failed || store_fail(store, "no memory is left")) &&
                (all.length == 0 ||
                 (sql_begin_repairs(store) && make_all(store, archive, buffer_text(&all)) &&
                  sql_execute(store, SAY_ALL_ARE_MADE)));
    buffer_free(&all);
    return made;
}
