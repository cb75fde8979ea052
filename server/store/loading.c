#include "server/store/loading.h"

#include "server/store/game_rows.h"
#include "server/store/row_changes.h"

#include <inttypes.h>
#include <stdlib.h>

static bool has_new_ids(const struct table *table, const struct game *game)
{
    const struct seat *first = &game->seats[FIRST_SIDE];
    const struct seat *last = &game->seats[game_seat_count(game) - 1];
    return !(first->forgotten && last->forgotten) && !index_find(&table->index, &first->id) &&
           (last == first ||
            (!index_find(&table->index, &last->id) && strcmp(first->id.text, last->id.text) != 0));
}

struct loading {
    struct saved_games *games;
    struct table *table;
    struct row_reader reader;
    struct journal journal;
};

static bool load_game(struct loading *loading, sqlite3_stmt *row)
{
    int64_t number = loading->games->last_number = sqlite3_column_int64(row, 0);
    struct game *game = game_row_read(&loading->reader, row);
    if (!game)
        return false;
    uint64_t in_row = record_moves_made(&game->record);
    if (!has_new_ids(loading->table, game) ||
        !journal_apply(&loading->journal, number, &game->record)) {
        game_release(game);
        return false;
    }
    struct saved_game *saved = saved_games_take_in(game, number);
    saved->appending_since = loading->journal.first_position;
    if (record_moves_made(&game->record) != in_row)
        list_append(&loading->games->appending, &saved->in_appending);
    table_add(loading->table, game);
    return true;
}

static bool load_rows(struct loading *loading, struct store *store)
{
    int count = 0;
    if (!sql_ask_number(store, "SELECT count(*) FROM games", &count))
        return false;
    index_expect(&loading->table->index, (size_t)count);
    sqlite3_stmt *query =
        sql_statement(store, SQL_LOAD_GAMES, "SELECT " GAME_COLUMNS " FROM games ORDER BY number");
    int status = sqlite3_step(query);
    while (status == SQLITE_ROW && load_game(loading, query))
        status = sqlite3_step(query);
    if (status == SQLITE_ROW)
        store_fail(store,
                   "game number %" PRId64 " in it is damaged; restore a backup, or delete that row",
                   loading->games->last_number);
    return sql_finish(store, query, status) && status == SQLITE_DONE;
}

bool load_games(struct saved_games *games, struct store *store, struct table *table,
                size_t archive_limit)
{
    struct loading loading = {games, table, .reader.prefix_size = table->prefix_size};
    bool loaded = archive_open(&games->archive, store, archive_limit) &&
                  row_changes_recover(store, &games->archive) &&
                  journal_read(store, &loading.journal) && load_rows(&loading, store);
    games->position = loading.journal.end_position;
    games->trimmed = loading.journal.first_position;
    /* A new game must not get the number, and so the moves, of one that is gone. */
    if (games->last_number < loading.journal.last_game)
        games->last_number = loading.journal.last_game;
    free(loading.journal.moves);
    opponent_release(loading.reader.last_script);
    return loaded;
}
