#include "server/store/new_moves.h"

#include "server/store/columns.h"

#include <stdlib.h>

enum { GAME_SIZE = 6, ORDINAL_SIZE = 4, ENTRY_SIZE = GAME_SIZE + ORDINAL_SIZE + MOVE_SIZE };

struct new_move {
    int64_t game;
    uint32_t place;   /* in the table */
    uint32_t ordinal; /* in its game; it may wrap */
    struct move move;
};

void new_moves_gather(struct buffer *row, int64_t number, const struct record *record,
                      uint64_t known)
{
    for (uint64_t made = record_moves_made(record); known < made; known++) {
        char entry[ENTRY_SIZE];
        put_number(entry, (uint64_t)number, GAME_SIZE);
        put_number(entry + GAME_SIZE, known, ORDINAL_SIZE);
        put_number(entry + GAME_SIZE + ORDINAL_SIZE,
                   record->moves[record->move_count - (made - known)].bits, MOVE_SIZE);
        buffer_append(row, entry, sizeof entry);
    }
}

bool new_moves_append(struct store *store, const struct buffer *row, int64_t *position)
{
    if (row->failed)
        return store_fail(store, "no memory is left");
    if (row->length == 0)
        return true;
    sqlite3_stmt *insert =
        sql_statement(store, SQL_APPEND_MOVES, "INSERT INTO new_moves VALUES (?, ?)");
    sqlite3_bind_int64(insert, 1, *position);
    sqlite3_bind_blob(insert, 2, row->bytes, (int)row->length, SQLITE_STATIC);
    *position += row->length / ENTRY_SIZE;
    return sql_run(store, insert);
}

bool new_moves_trim(struct store *store, int64_t position)
{
    return sql_run_with(
        store, sql_statement(store, SQL_TRIM_MOVES, "DELETE FROM new_moves WHERE number < ?"),
        position);
}

static bool take_row(struct new_moves *table, size_t capacity, sqlite3_stmt *row)
{
    struct text bytes = sql_column(row, 1);
    if (bytes.length == 0 || bytes.length % ENTRY_SIZE != 0 ||
        table->count + bytes.length / ENTRY_SIZE > capacity)
        return false;
    int64_t position = sqlite3_column_int64(row, 0);
    if (table->count > 0 && position != table->end_position)
        return false;
    table->first_position = table->count == 0 ? position : table->first_position;
    table->end_position = position + (int64_t)(bytes.length / ENTRY_SIZE);
    for (; bytes.length > 0; text_skip(&bytes, ENTRY_SIZE), table->count++)
        table->moves[table->count] =
            (struct new_move){(int64_t)get_number(bytes.start, GAME_SIZE), (uint32_t)table->count,
                              (uint32_t)get_number(bytes.start + GAME_SIZE, ORDINAL_SIZE),
                              get_move(bytes.start + GAME_SIZE + ORDINAL_SIZE)};
    return true;
}

static int by_game(const void *a, const void *b)
{
    const struct new_move *one = a;
    const struct new_move *other = b;
    if (one->game != other->game)
        return one->game < other->game ? -1 : 1;
    return one->place < other->place ? -1 : one->place > other->place;
}

bool new_moves_read(struct store *store, struct new_moves *table)
{
    int size = 0;
    *table = (struct new_moves){.end_position = 1};
    if (!sql_ask_number(store, "SELECT total(length(moves)) FROM new_moves", &size))
        return false;
    size_t capacity = (size_t)size / ENTRY_SIZE;
    table->moves = malloc((capacity + 1) * sizeof *table->moves);
    if (!table->moves)
        return store_fail(store, "no memory is left");
    sqlite3_stmt *query =
        sql_statement(store, SQL_LOAD_MOVES, "SELECT number, moves FROM new_moves ORDER BY number");
    int status = sqlite3_step(query);
    while (status == SQLITE_ROW && take_row(table, capacity, query))
        status = sqlite3_step(query);
    if (!sql_finish(store, query, status))
        return false;
    qsort(table->moves, table->count, sizeof *table->moves, by_game);
    table->last_game = table->count > 0 ? table->moves[table->count - 1].game : 0;
    return status == SQLITE_DONE ||
           store_fail(store, "it is damaged (in the table new_moves); restore a backup");
}

bool new_moves_apply(struct new_moves *table, int64_t number, struct record *record)
{
    for (; table->next < table->count && table->moves[table->next].game <= number; table->next++) {
        const struct new_move *entry = &table->moves[table->next];
        uint32_t ahead = entry->ordinal - (uint32_t)record_moves_made(record);
        if (entry->game < number || ahead > INT32_MAX)
            continue;
        if (ahead != 0 || !record_reserve(record, 1) || !record_fire_again(record, entry->move))
            return false;
    }
    return true;
}
