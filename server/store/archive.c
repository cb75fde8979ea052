#include "server/store/archive.h"

#include "server/os/log.h"
#include "server/store/game_rows.h"

#include <stdlib.h>

/* 0 only for no id. */
static uint32_t hash_of(struct text id)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < id.length; i++)
        hash = hash * 37 + (unsigned char)id.start[i];
    return hash | (id.length > 0);
}

static uint32_t *hashes_of_row(const struct archive *archive, int64_t number)
{
    return archive->id_hashes[(uint64_t)number % archive->limit];
}

bool archive_open(struct archive *archive, struct store *store, size_t limit)
{
    *archive = (struct archive){limit, 0, calloc(limit + 1, sizeof *archive->id_hashes)};
    if (!archive->id_hashes)
        return store_fail(store, "no memory is left");
    sqlite3_stmt *query = sql_statement(
        store, SQL_LOAD_ARCHIVE, "SELECT number, first_id, second_id FROM archive ORDER BY number");
    int status = 0;
    size_t count = 0;
    for (; (status = sqlite3_step(query)) == SQLITE_ROW; count++) {
        archive->last_number = sqlite3_column_int64(query, 0);
        for (int side = 0; limit > 0 && side < SIDE_COUNT; side++)
            hashes_of_row(archive, archive->last_number)[side] =
                hash_of(sql_column(query, 1 + side));
    }
    if (!sql_finish(store, query, status))
        return false;
    if (count <= limit)
        return true;
    log_line(LEVEL_WARNING, "dropping the oldest %zu games of the archive, to fit --archive %zu",
             count - limit, limit);
    return sql_begin_repairs(store) && archive_trim(archive, store);
}

void archive_close(struct archive *archive)
{
    free(archive->id_hashes);
}

bool archive_add(struct archive *archive, struct store *store, const struct row *row)
{
    if (archive->limit == 0)
        return true;
    struct row numbered = *row;
    numbered.values[NUMBER].number = ++archive->last_number;
    for (int side = 0; side < SIDE_COUNT; side++) {
        const struct value *id = &row->values[of_seat(side, ID)];
        hashes_of_row(archive, archive->last_number)[side] =
            id->type == VALUE_TEXT ? hash_of(id->bytes) : 0;
    }
    return row_insert(store, sql_statement(store, SQL_ARCHIVE, "INSERT INTO archive " GAME_VALUES),
                      &numbered);
}

bool archive_trim(const struct archive *archive, struct store *store)
{
    return sql_run_with(
        store, sql_statement(store, SQL_TRIM_ARCHIVE, "DELETE FROM archive WHERE number <= ?"),
        archive->last_number - (int64_t)archive->limit);
}

static bool look_in_row(struct store *store, int64_t number, const struct game_id *id,
                        struct seat **seat)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_ARCHIVED,
                                        "SELECT " GAME_COLUMNS " FROM archive WHERE number = ?");
    sqlite3_bind_int64(query, 1, number);
    int status = sqlite3_step(query);
    struct row_reader reader = {0};
    struct game *game = status == SQLITE_ROW ? game_row_read(&reader, query) : NULL;
    opponent_release(reader.last_script);
    *seat = game ? game_find_seat(game, id) : NULL;
    if (game && !*seat)
        game_release(game);
    return sql_finish(store, query, status) && (game || status != SQLITE_ROW);
}

bool archive_find(const struct archive *archive, struct store *store, const struct game_id *id,
                  struct seat **seat)
{
    uint32_t hash = hash_of(text_of(id->text));
    size_t newest =
        archive->limit > 0 ? (size_t)((uint64_t)archive->last_number % archive->limit) : 0;
    *seat = NULL;
    for (size_t slot = 0; slot < archive->limit && !*seat; slot++) {
        if (archive->id_hashes[slot][FIRST_SIDE] != hash &&
            archive->id_hashes[slot][SECOND_SIDE] != hash)
            continue;
        size_t age = slot <= newest ? newest - slot : newest + archive->limit - slot;
        if (!look_in_row(store, archive->last_number - (int64_t)age, id, seat))
            return false;
    }
    return true;
}
