#include "server/store/row.h"

#include "server/store/columns.h"

enum { NUMBER_SIZE = 8, LENGTH_SIZE = 2 };

bool row_insert(struct store *store, sqlite3_stmt *insert, const struct row *row)
{
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const struct value *value = &row->values[column];
        const struct text *bytes = &value->bytes;
        if (value->type == VALUE_NUMBER)
            sqlite3_bind_int64(insert, column + 1, value->number);
        else if (value->type == VALUE_TEXT)
            sqlite3_bind_text(insert, column + 1, bytes->start, (int)bytes->length, SQLITE_STATIC);
        else if (value->type == VALUE_BLOB)
            sqlite3_bind_blob(insert, column + 1, bytes->start, (int)bytes->length, SQLITE_STATIC);
    }
    return sql_run(store, insert);
}

static void pack_number(struct buffer *packed, uint64_t number, size_t size)
{
    char bytes[NUMBER_SIZE];
    put_number(bytes, number, size);
    buffer_append(packed, bytes, size);
}

void row_pack(struct buffer *packed, const struct row *row)
{
    for (const struct value *value = row->values; value < row->values + COLUMN_COUNT; value++) {
        pack_number(packed, value->type, 1);
        if (value->type == VALUE_NUMBER) {
            pack_number(packed, (uint64_t)value->number, NUMBER_SIZE);
        } else if (value->type != VALUE_NULL) {
            pack_number(packed, value->bytes.length, LENGTH_SIZE);
            buffer_append(packed, value->bytes.start, value->bytes.length);
        }
    }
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

bool row_unpack(struct text *packed, struct row *row)
{
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!take_value(packed, &row->values[column]))
            return false;
    }
    return row->values[NUMBER].type == VALUE_NUMBER;
}
