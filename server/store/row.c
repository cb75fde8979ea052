#include "server/store/row.h"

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
