#include "server/store/saved_games.h"

#include "server/store/commits.h"
#include "server/store/game_rows.h"
#include "server/store/new_moves.h"
#include "server/store/scores.h"

#include <inttypes.h>
#include <stdlib.h>

/* In moves. A longer table would save some rewriting of rows, and slow the start. */
enum { NEW_MOVES_KEPT = 64 * 1024, TRIM_STEP = 4096, EXTRA_ROWS = 64 };

void saved_games_open(struct saved_games *games)
{
    *games = (struct saved_games){0};
    list_init(&games->changed);
    list_init(&games->appending);
}

void saved_games_close(struct saved_games *games)
{
    saved_games_clear_changes(games);
    buffer_free(&games->new_moves);
    archive_close(&games->archive);
}

static struct saved_game *set_up(struct game *game, int64_t number)
{
    struct saved_game *saved = saved_game_of(game);
    *saved = (struct saved_game){.number = number,
                                 .moves_saved = (uint32_t)record_moves_made(&game->record)};
    list_init(&saved->in_changed);
    list_init(&saved->in_appending);
    return saved;
}

void saved_games_add(struct saved_games *games, struct game *game)
{
    set_up(game, ++games->last_number);
}

struct saved_game *saved_games_note_change(struct saved_games *games, struct game *game)
{
    struct saved_game *saved = saved_game_of(game);
    if (list_is_empty(&saved->in_changed)) {
        game_retain(game);
        list_append(&games->changed, &saved->in_changed);
    }
    return saved;
}

static struct saved_game *changed_at(const struct list *node)
{
    return OWNER_OF(node, struct saved_game, in_changed);
}

static struct saved_game *appending_at(const struct list *node)
{
    return OWNER_OF(node, struct saved_game, in_appending);
}

void saved_games_clear_changes(struct saved_games *games)
{
    for (struct list *first; (first = list_first(&games->changed));) {
        list_remove(first);
        game_release(game_saved_as(changed_at(first)));
    }
}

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
    struct new_moves new_moves;
};

static bool load_game(struct loading *loading, sqlite3_stmt *row)
{
    int64_t number = loading->games->last_number = sqlite3_column_int64(row, 0);
    struct game *game = game_row_read(&loading->reader, row);
    if (!game)
        return false;
    uint64_t in_row = record_moves_made(&game->record);
    if (!has_new_ids(loading->table, game) ||
        !new_moves_apply(&loading->new_moves, number, &game->record)) {
        game_release(game);
        return false;
    }
    struct saved_game *saved = set_up(game, number);
    saved->has_row = true;
    saved->appending_since = loading->new_moves.first_position;
    if (record_moves_made(&game->record) != in_row)
        list_append(&loading->games->appending, &saved->in_appending);
    table_add(loading->table, game);
    return true;
}

static bool load_rows(struct loading *loading, struct store *store)
{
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

bool saved_games_load(struct saved_games *games, struct store *store, struct table *table)
{
    struct loading loading = {games, table, .reader.prefix_size = table->prefix_size};
    bool loaded = new_moves_read(store, &loading.new_moves) && load_rows(&loading, store);
    games->position = loading.new_moves.end_position;
    games->trimmed = loading.new_moves.first_position;
    /* A new game must not get the number, and so the moves, of one that is gone. */
    if (games->last_number < loading.new_moves.last_game)
        games->last_number = loading.new_moves.last_game;
    free(loading.new_moves.moves);
    opponent_release(loading.reader.last_script);
    return loaded;
}

/* At most as many as could have begun to append in this commit, and a few more. */
static void pick_oldest_appending(struct saved_games *games)
{
    int allowance = EXTRA_ROWS;
    const struct list *counted = games->changed.next;
    const struct list *last_changed = games->changed.previous;
    for (struct list *node = games->appending.next; node != &games->appending && allowance > 0;
         node = node->next) {
        if (appending_at(node)->appending_since > games->position - NEW_MOVES_KEPT)
            break;
        saved_games_note_change(games, game_saved_as(appending_at(node)))->needs_row = true;
        if (counted != last_changed)
            counted = counted->next;
        else
            allowance--;
    }
}

static bool write_retirement(struct saved_games *games, struct store *store,
                             const struct saved_game *saved)
{
    const struct game *game = game_saved_as(saved);
    sqlite3_stmt *delete =
        sql_statement(store, SQL_DELETE_GAME, "DELETE FROM games WHERE number = ?");
    return (!saved->has_row || sql_run_with(store, delete, saved->number)) &&
           (!record_is_over(&game->record) || archive_add(&games->archive, store, game));
}

static bool write_game(struct saved_games *games, struct store *store, struct saved_game *saved)
{
    const struct game *game = game_saved_as(saved);
    uint64_t made = record_moves_made(&game->record);
    uint32_t unsaved = (uint32_t)made - saved->moves_saved;
    saved->needs_row |= unsaved > game->record.move_count;
    if (saved->needs_score && !scores_add_game(store, game))
        return false;
    if (!saved->needs_row) {
        new_moves_gather(&games->new_moves, saved->number, &game->record, made - unsaved);
        return true;
    }
    if (saved->is_retired)
        return write_retirement(games, store, saved);
    return game_row_write(store,
                          sql_statement(store, SQL_SAVE_GAME, "REPLACE INTO games " GAME_VALUES),
                          saved->number, game);
}

static bool write_changes(struct saved_games *games, struct store *store)
{
    int64_t archived = games->archive.last_number;
    for (struct list *node = games->changed.next; node != &games->changed; node = node->next) {
        if (!write_game(games, store, changed_at(node)))
            return false;
    }
    return games->archive.last_number == archived || archive_trim(&games->archive, store);
}

static void note_written(struct saved_games *games, struct saved_game *saved)
{
    uint32_t made = (uint32_t)record_moves_made(&game_saved_as(saved)->record);
    if (saved->needs_row) {
        list_remove(&saved->in_appending);
        saved->has_row = true;
    } else if (made != saved->moves_saved && list_is_empty(&saved->in_appending)) {
        list_append(&games->appending, &saved->in_appending);
        saved->appending_since = games->position;
    }
    saved->moves_saved = made;
    saved->needs_row = false;
    saved->needs_score = false;
}

/* Where `new_moves` is to start after this commit. */
static int64_t start_needed(const struct saved_games *games)
{
    const struct list *first = list_first(&games->appending);
    int64_t needed = first ? appending_at(first)->appending_since : games->position;
    return needed >= games->trimmed + TRIM_STEP ? needed : games->trimmed;
}

bool saved_games_write(struct saved_games *games, struct store *store)
{
    pick_oldest_appending(games);
    int64_t archived = games->archive.last_number;
    int64_t start = start_needed(games);
    int64_t end = games->position;
    games->new_moves.length = 0;
    games->new_moves.failed = false;
    bool written = store_begin(store) && write_changes(games, store) &&
                   new_moves_append(store, &games->new_moves, &end) &&
                   (start == games->trimmed || new_moves_trim(store, start));
    if (!store_end(store, written)) {
        games->archive.last_number = archived;
        return false;
    }
    for (struct list *node = games->changed.next; node != &games->changed; node = node->next)
        note_written(games, changed_at(node));
    games->position = end;
    games->trimmed = start;
    return true;
}
