#include "server/store/saved_games.h"

#include "server/store/commits.h"
#include "server/store/game_rows.h"
#include "server/store/row_changes.h"
#include "server/store/scores.h"

/* In bytes. A longer table would save some rewriting of rows, and slow the start. */
enum { JOURNAL_KEPT = 1024 * 1024, TRIM_STEP = 32 * 1024, EXTRA_ROWS = 64 };

/* Rows are written at once, unless that was last done less than this long ago. */
#define PUT_OFF_TIME (25 * MILLISECOND)

void saved_games_open(struct saved_games *games)
{
    *games = (struct saved_games){0};
    list_init(&games->changed);
    list_init(&games->appending);
}

static void release_put_off(struct saved_games *games)
{
    while (games->put_off_count > 0) {
        struct saved_game *saved = games->put_off[--games->put_off_count];
        saved->is_put_off = false;
        game_release(game_saved_as(saved));
    }
}

void saved_games_close(struct saved_games *games)
{
    saved_games_clear_changes(games);
    release_put_off(games);
    buffer_free(&games->entry.moves);
    buffer_free(&games->entry.rows);
    archive_close(&games->archive);
}

struct saved_game *saved_games_take_in(struct game *game, int64_t number)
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
    saved_games_take_in(game, ++games->last_number);
}

struct saved_game *saved_games_note_change(struct saved_games *games, struct game *game)
{
    struct saved_game *saved = saved_game_of(game);
    if (list_is_empty(&saved->in_changed)) {
        game_retain(game);
        list_append(&games->changed, &saved->in_changed);
    }
    /* The journal cannot be given moves that the record has dropped. */
    saved->needs_row |=
        (uint32_t)record_moves_made(&game->record) - saved->moves_saved > game->record.move_count;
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
        changed_at(first)->has_news = false;
        game_release(game_saved_as(changed_at(first)));
    }
}

/* At most as many as could have begun to append in this commit, and a few more. */
static void pick_oldest_appending(struct saved_games *games)
{
    int allowance = EXTRA_ROWS;
    const struct list *counted = games->changed.next;
    const struct list *last_changed = games->changed.previous;
    for (struct list *node = games->appending.next; node != &games->appending && allowance > 0;
         node = node->next) {
        if (appending_at(node)->appending_since > games->position - JOURNAL_KEPT)
            break;
        saved_games_note_change(games, game_saved_as(appending_at(node)))->needs_row = true;
        if (counted != last_changed)
            counted = counted->next;
        else
            allowance--;
    }
}

/* Their rows come before those of the games that have changed since. */
static void pick_put_off(struct saved_games *games)
{
    struct list *newer = games->changed.next;
    for (size_t i = 0; i < games->put_off_count; i++) {
        struct saved_game *saved = games->put_off[i];
        if (list_is_empty(&saved->in_changed)) {
            saved_games_note_change(games, game_saved_as(saved));
            list_append(newer, &saved->in_changed);
        }
        saved->needs_row = true;
    }
}

static bool may_put_off(const struct saved_games *games, micros now)
{
    size_t count = games->put_off_count;
    for (const struct list *node = games->changed.next; node != &games->changed; node = node->next)
        count += changed_at(node)->needs_row;
    return now < games->rows_due_at && count <= PUT_OFF_LIMIT;
}

static bool write_row(struct saved_games *games, struct store *store,
                      const struct saved_game *saved)
{
    const struct game *game = game_saved_as(saved);
    enum row_change change = !saved->is_retired              ? ROW_SAVED
                             : record_is_over(&game->record) ? ROW_ARCHIVED
                                                             : ROW_DROPPED;
    struct row row;
    struct encoded encoded;
    game_row_fill(&row, &encoded, saved->number, game);
    if (!games->is_putting_off)
        return row_change_make(store, &games->archive, change, &row);
    row_change_put_off(&games->entry.rows, change, &row);
    return true;
}

static bool write_game(struct saved_games *games, struct store *store,
                       const struct saved_game *saved)
{
    const struct game *game = game_saved_as(saved);
    if (saved->needs_score && !scores_add_game(store, game))
        return false;
    if (saved->needs_row)
        return write_row(games, store, saved);
    uint64_t made = record_moves_made(&game->record);
    journal_gather(&games->entry.moves, saved->number, &game->record,
                   made - ((uint32_t)made - saved->moves_saved));
    return true;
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

static void note_put_off(struct saved_games *games, struct saved_game *saved)
{
    if (games->put_off_count == 0)
        games->put_off_since = games->position;
    games->put_off[games->put_off_count++] = saved;
    saved->is_put_off = true;
    game_retain(game_saved_as(saved));
}

static void note_written(struct saved_games *games, struct saved_game *saved)
{
    uint32_t made = (uint32_t)record_moves_made(&game_saved_as(saved)->record);
    if (saved->needs_row) {
        list_remove(&saved->in_appending);
        if (games->is_putting_off && !saved->is_put_off)
            note_put_off(games, saved);
    } else if (made != saved->moves_saved && list_is_empty(&saved->in_appending)) {
        list_append(&games->appending, &saved->in_appending);
        saved->appending_since = games->position;
    }
    saved->moves_saved = made;
    saved->needs_row = false;
    saved->needs_score = false;
}

/* Where `journal` is to start after this commit. */
static int64_t start_needed(const struct saved_games *games)
{
    const struct list *first = list_first(&games->appending);
    int64_t needed = first ? appending_at(first)->appending_since : games->position;
    if (games->put_off_count > 0 && games->put_off_since < needed)
        needed = games->put_off_since;
    return needed >= games->trimmed + TRIM_STEP ? needed : games->trimmed;
}

static void plan_commit(struct saved_games *games, micros now)
{
    struct journal_entry *entry = &games->entry;
    pick_oldest_appending(games);
    games->is_putting_off = may_put_off(games, now);
    if (!games->is_putting_off) {
        pick_put_off(games);
        games->rows_due_at = now + PUT_OFF_TIME;
    }
    entry->catches_up = !games->is_putting_off && games->put_off_count > 0;
    entry->moves.length = entry->rows.length = 0;
    entry->moves.failed = entry->rows.failed = false;
}

bool saved_games_write(struct saved_games *games, struct store *store, micros now)
{
    plan_commit(games, now);
    int64_t archived = games->archive.last_number;
    int64_t start = start_needed(games);
    int64_t end = games->position;
    bool written = store_begin(store) && write_changes(games, store) &&
                   journal_append(store, &games->entry, &end) &&
                   (start == games->trimmed || journal_trim(store, start));
    if (!store_end(store, written)) {
        games->archive.last_number = archived;
        return false;
    }
    for (struct list *node = games->changed.next; node != &games->changed; node = node->next)
        note_written(games, changed_at(node));
    if (!games->is_putting_off)
        release_put_off(games);
    games->position = end;
    games->trimmed = start;
    return true;
}

struct seat *saved_games_find(const struct saved_games *games, const struct game_id *id)
{
    struct seat *seat = NULL;
    for (struct list *node = games->changed.next; !seat && node != &games->changed;
         node = node->next)
        seat = game_find_seat(game_saved_as(changed_at(node)), id);
    for (size_t i = 0; !seat && i < games->put_off_count; i++)
        seat = game_find_seat(game_saved_as(games->put_off[i]), id);
    return seat;
}
