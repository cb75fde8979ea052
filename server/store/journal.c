#include "server/store/journal.h"

#include "server/store/columns.h"

#include <stdlib.h>

enum { GAME_SIZE = 6, ORDINAL_SIZE = 4, HEADING_SIZE = GAME_SIZE + ORDINAL_SIZE + 1 };

struct journal_move {
    int64_t game;
    uint32_t place;   /* in the table */
    uint32_t ordinal; /* in its game; it may wrap */
    struct move move;
};

void journal_gather(struct buffer *moves, int64_t number, const struct record *record,
                    uint64_t known)
{
    for (uint64_t made = record_moves_made(record); known < made;) {
        size_t count = made - known < UINT8_MAX ? (size_t)(made - known) : UINT8_MAX;
        struct column run;
        put_number(run.bytes, (uint64_t)number, GAME_SIZE);
        put_number(run.bytes + GAME_SIZE, known, ORDINAL_SIZE);
        put_number(run.bytes + GAME_SIZE + ORDINAL_SIZE, count, 1);
        run.length = HEADING_SIZE;
        add_moves(&run, record->moves + record->move_count - (made - known), count);
        buffer_append(moves, run.bytes, run.length);
        known += count;
    }
}

static int64_t step_for(size_t moves_length, size_t rows_length)
{
    return (int64_t)(moves_length + rows_length) + 1;
}

static void bind_bytes(sqlite3_stmt *insert, int parameter, const struct buffer *bytes)
{
    sqlite3_bind_blob(insert, parameter, buffer_text(bytes).start, (int)bytes->length,
                      SQLITE_STATIC);
}

bool journal_append(struct store *store, const struct journal_entry *entry, int64_t *position)
{
    bool has_rows = entry->rows.length > 0 || entry->catches_up;
    if (entry->moves.failed || entry->rows.failed)
        return store_fail(store, "no memory is left");
    if (entry->moves.length == 0 && !has_rows)
        return true;
    sqlite3_stmt *insert =
        sql_statement(store, SQL_APPEND_MOVES, "INSERT INTO journal VALUES (?, ?, ?)");
    sqlite3_bind_int64(insert, 1, *position);
    bind_bytes(insert, 2, &entry->moves);
    if (has_rows)
        bind_bytes(insert, 3, &entry->rows);
    *position += step_for(entry->moves.length, entry->rows.length);
    return sql_run(store, insert);
}

bool journal_trim(struct store *store, int64_t position)
{
    return sql_run_with(
        store, sql_statement(store, SQL_TRIM_MOVES, "DELETE FROM journal WHERE number < ?"),
        position);
}

static bool take_run(struct journal *table, size_t capacity, struct text *bytes)
{
    size_t count = bytes->length >= HEADING_SIZE ? (uint8_t)bytes->start[HEADING_SIZE - 1] : 0;
    if (bytes->length < HEADING_SIZE + count * MOVE_SIZE || table->count + count > capacity)
        return false;
    int64_t game = (int64_t)get_number(bytes->start, GAME_SIZE);
    uint32_t ordinal = (uint32_t)get_number(bytes->start + GAME_SIZE, ORDINAL_SIZE);
    for (text_skip(bytes, HEADING_SIZE); count > 0; count--, text_skip(bytes, MOVE_SIZE)) {
        table->moves[table->count] =
            (struct journal_move){game, (uint32_t)table->count, ordinal++, get_move(bytes->start)};
        table->count++;
    }
    return true;
}

static bool take_row(struct journal *table, size_t capacity, sqlite3_stmt *row)
{
    struct text bytes = sql_column(row, 1);
    int64_t position = sqlite3_column_int64(row, 0);
    if (table->first_position == 0)
        table->first_position = position;
    else if (position != table->end_position)
        return false;
    table->end_position = position + step_for(bytes.length, (size_t)sqlite3_column_int(row, 2));
    while (bytes.length > 0) {
        if (!take_run(table, capacity, &bytes))
            return false;
    }
    return true;
}

static int by_game(const void *a, const void *b)
{
    const struct journal_move *one = a;
    const struct journal_move *other = b;
    if (one->game != other->game)
        return one->game < other->game ? -1 : 1;
    return one->place < other->place ? -1 : one->place > other->place;
}

bool journal_read(struct store *store, struct journal *table)
{
    int size = 0;
    *table = (struct journal){.end_position = 1};
    if (!sql_ask_number(store, "SELECT total(length(moves)) FROM journal", &size))
        return false;
    size_t capacity = (size_t)size / MOVE_SIZE;
    table->moves = malloc((capacity + 1) * sizeof *table->moves);
    if (!table->moves)
        return store_fail(store, "no memory is left");
    sqlite3_stmt *query = sql_statement(
        store, SQL_LOAD_MOVES, "SELECT number, moves, length(rows) FROM journal ORDER BY number");
    int status = sqlite3_step(query);
    while (status == SQLITE_ROW && take_row(table, capacity, query))
        status = sqlite3_step(query);
    if (!sql_finish(store, query, status))
        return false;
    qsort(table->moves, table->count, sizeof *table->moves, by_game);
    table->last_game = table->count > 0 ? table->moves[table->count - 1].game : 0;
    return status == SQLITE_DONE ||
           store_fail(store, "it is damaged (in the table journal); restore a backup");
}

bool journal_apply(struct journal *table, int64_t number, struct record *record)
{
    for (; table->next < table->count && table->moves[table->next].game <= number; table->next++) {
        const struct journal_move *entry = &table->moves[table->next];
        uint32_t ahead = entry->ordinal - (uint32_t)record_moves_made(record);
        if (entry->game < number || ahead > INT32_MAX)
            continue;
        if (ahead != 0 || !record_reserve(record, 1) || !record_fire_again(record, entry->move))
            return false;
    }
    return true;
}
