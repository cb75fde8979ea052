/* The saver, which store.h describes: it queues the games that change, commits them together, and
 * moves games between the table and the file. */
#include "server/store/internal.h"

#include "server/os/os.h"
#include "server/store/store.h"

#include <err.h>
#include <inttypes.h>

#define RETRY_INTERVAL (SECOND / 4)
#define CHECK_INTERVAL SECOND

static struct game *game_saved_as(const struct saved_game *saved)
{
    return (struct game *)(void *)(saved + 1);
}

static struct saved_game *changed_at(const struct list *node)
{
    return OWNER_OF(node, struct saved_game, in_changed);
}

static struct saved_game *leaving_at(const struct list *node)
{
    return OWNER_OF(node, struct saved_game, leaving.node);
}

/* ---- Listening to the table ---- */

static bool is_a_score(const struct saver *saver, const struct game *game)
{
    return game->ranked && saver->settings.takes_scores &&
           record_state(&game->record, FIRST_SIDE) == STATE_WON;
}

static bool makes_score_or_result(const struct saver *saver, const struct game *game)
{
    return game->match || is_a_score(saver, game) || game_teaches_habits(game);
}

int saver_rank_of(struct saver *saver, const struct game *game)
{
    return is_a_score(saver, game) ? scores_rank_game(saver->store, game) : 0;
}

static void hear_without_file(struct listener *listener, const struct event *event)
{
    struct saver *saver = OWNER_OF(listener, struct saver, listener);
    if (makes_score_or_result(saver, event->game) && !scores_add_game(saver->store, event->game))
        log_throttled(LEVEL_ERROR, "lost a score or a result: %s", saver->store->problem);
}

static struct saved_game *start_tracking(struct game *game, int64_t number, bool has_row)
{
    struct saved_game *saved = saved_game_of(game);
    *saved = (struct saved_game){.number = number, .has_row = has_row};
    list_init(&saved->in_changed);
    list_init(&saved->leaving.node);
    return saved;
}

static void queue_game(struct saver *saver, struct saved_game *saved)
{
    if (!list_is_empty(&saved->in_changed))
        return;
    game_retain(game_saved_as(saved));
    list_append(&saver->changed, &saved->in_changed);
}

/* Whether the game may be unloaded. A running match may not, because the table runs its clock. */
static bool is_idle(const struct game *game)
{
    return !game->seats[FIRST_SIDE].holder &&
           (!game->match || (!game->seats[SECOND_SIDE].holder && record_is_over(&game->record)));
}

static void plan_unloading(struct saver *saver, struct saved_game *saved)
{
    micros now = *saver->table->now;
    if (saver->settings.linger > 0 && saved->was_unloaded) {
        /* Only new games linger. This one is due now, so it goes to the front of the list. */
        list_remove(&saved->leaving.node);
        list_append(saver->leaving.next, &saved->leaving.node);
        saved->leaving.deadline = now;
    } else {
        timed_schedule(&saver->leaving, &saved->leaving, now + saver->settings.linger);
    }
}

static void hear(struct listener *listener, const struct event *event)
{
    struct saver *saver = OWNER_OF(listener, struct saver, listener);
    struct saved_game *saved = event->kind == EVENT_STARTED
                                   ? start_tracking(event->game, ++saver->last_number, false)
                                   : saved_game_of(event->game);
    saved->is_retired |= event->kind == EVENT_RETIRED;
    if (saved->is_retired)
        list_remove(&saved->leaving.node);
    else if (is_idle(event->game))
        plan_unloading(saver, saved);
    if (event->kind == EVENT_LET_GO)
        return;
    queue_game(saver, saved);
    saved->holds_replies = saved->needs_row = true;
    if (event->kind == EVENT_ENDED && makes_score_or_result(saver, event->game)) {
        /* Move it to the back, so that scores and results are written in the order in which the
         * games ended. */
        list_append(&saver->changed, &saved->in_changed);
        saved->needs_score = true;
        saver->has_new_scores = true;
    }
}

/* ---- Starting and stopping ---- */

static bool has_new_ids(const struct table *table, const struct game *game)
{
    const struct seat *first = &game->seats[FIRST_SIDE];
    const struct seat *last = &game->seats[game_seat_count(game) - 1];
    return !(first->forgotten && last->forgotten) && !table_find_any(table, &first->id) &&
           (last == first ||
            (!table_find_any(table, &last->id) && strcmp(first->id.text, last->id.text) != 0));
}

/* Treats a game as damaged if it has no id that can be resumed, or one that is already in use. */
static void check_ids(const struct saver *saver, struct stored_game *found)
{
    if (found->game && !has_new_ids(saver->table, found->game)) {
        game_release(found->game);
        found->game = NULL;
    }
}

/* Goes through the games that were loaded when the server stopped. The running matches go back into
 * the table. The others are marked as unloaded, since nobody is connected to them now. */
static bool load_games(struct saver *saver)
{
    struct store *store = saver->store;
    struct stored_game found = {0};
    while (stored_games_next_loaded(store, found.number, sizeof(struct saved_game), &found)) {
        if (found.number == 0)
            return unloaded_recount(&saver->unloaded);
        check_ids(saver, &found);
        if (!found.game)
            return store_fail(store,
                              "game number %" PRId64
                              " in it is damaged; restore a backup, or delete that row",
                              found.number);
        if (!is_idle(found.game)) {
            start_tracking(found.game, found.number, true);
            table_add(saver->table, found.game);
            continue;
        }
        bool is_marked =
            sql_begin_startup(store) &&
            unloaded_add(&saver->unloaded, found.number, found.game, saver->unloaded.started_at);
        game_release(found.game);
        if (!is_marked)
            break;
    }
    return false;
}

static bool load(struct saver *saver, struct leagues *leagues, struct accounts *accounts)
{
    struct store *store = saver->store;
    saver->table->prefix_size = sizeof(struct saved_game);
    if (owners_load(store, accounts) &&
        stored_games_find_latest(store, &saver->last_number, &saver->unloaded.left_at_start) &&
        load_games(saver) && league_rows_load(store, leagues, accounts) &&
        limits_load(&saver->unloaded) && store_accept(store))
        return true;
    warnx("cannot use %s: %s", saver->settings.path, store->problem);
    return false;
}

bool saver_open(struct saver *saver, const struct saver_settings *settings, struct leagues *leagues,
                struct accounts *accounts)
{
    struct table *table = leagues->rooms->table;
    const unsigned changes = EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_PLACED) |
                             EVENT_BIT(EVENT_FIRED) | EVENT_BIT(EVENT_UNRANKED) |
                             EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_LET_GO) |
                             EVENT_BIT(EVENT_FORGOTTEN) | EVENT_BIT(EVENT_RETIRED);
    *saver = (struct saver){.listener = {hear_without_file, EVENT_BIT(EVENT_ENDED), NULL},
                            .settings = *settings,
                            .store = store_open(settings->path, settings->sync),
                            .table = table,
                            .leagues = leagues,
                            .check_at = NEVER};
    saver->unloaded = (struct unloaded_games){.store = saver->store,
                                              .table = table,
                                              .accounts = accounts,
                                              .limit = settings->unloaded_limit,
                                              .archive_limit = settings->archive_limit,
                                              .started_at = table_play_time(table)};
    if (settings->path) {
        saver->listener = (struct listener){hear, changes, NULL};
        saver->check_at = *table->now + CHECK_INTERVAL;
    }
    list_init(&saver->changed);
    list_init(&saver->leaving);
    table_listen(table, &saver->listener);
    return saver->store && (!settings->path || load(saver, leagues, accounts));
}

static void clear_changes(struct saver *saver)
{
    for (struct list *first; (first = list_first(&saver->changed));) {
        list_remove(first);
        changed_at(first)->holds_replies = false;
        game_release(game_saved_as(changed_at(first)));
    }
    struct list *leagues = &saver->leagues->all;
    for (struct list *node = leagues->next; saver->leagues->has_changes && node != leagues;
         node = node->next)
        league_at(node)->is_changed = false;
    saver->has_new_scores = saver->is_unconfirmed = saver->leagues->has_changes = false;
}

void saver_close(struct saver *saver)
{
    if (saver->is_failing && !list_is_empty(&saver->changed))
        log_line(LEVEL_ERROR, "the last changes could not be stored; none of them was answered");
    clear_changes(saver);
    buffer_free(&saver->played);
    store_close(saver->store);
}

/* ---- Committing ---- */

static bool has_rows_to_write(const struct saver *saver)
{
    return !list_is_empty(&saver->changed) || saver->has_new_owners || saver->played.length > 0 ||
           saver_has_league_changes(saver);
}

static bool has_changes(const struct saver *saver)
{
    return has_rows_to_write(saver) || saver->is_unconfirmed;
}

static bool goes_to_archive(const struct saved_game *saved)
{
    return saved->is_retired && saved->needs_row && record_is_over(&game_saved_as(saved)->record);
}

static bool write_game(struct store *store, const struct saved_game *saved)
{
    const struct game *game = game_saved_as(saved);
    if (saved->needs_score && !scores_add_game(store, game))
        return false;
    if (saved->is_retired) {
        if (saved->needs_row && saved->has_row && !stored_games_delete(store, saved->number))
            return false;
        return !goes_to_archive(saved) || archive_add(store, game);
    }
    if (!saved->has_row)
        return stored_games_insert(store, saved->number, game);
    return (!saved->needs_loaded_mark || stored_games_mark_loaded(store, saved->number)) &&
           (!saved->needs_row || stored_games_update(store, saved->number, game));
}

static bool write_changed_games(struct saver *saver)
{
    bool archive_grew = false;
    for (struct list *node = saver->changed.next; node != &saver->changed; node = node->next) {
        if (!write_game(saver->store, changed_at(node)))
            return false;
        archive_grew |= goes_to_archive(changed_at(node));
    }
    return !archive_grew || archive_trim(saver->store, saver->unloaded.archive_limit);
}

static bool write_owners(struct saver *saver)
{
    struct store *store = saver->store;
    return owners_save(store, saver->unloaded.accounts) &&
           (!store->lacked_owners || saver->has_written_owners || old_format_favour_owners(store));
}

/* The play time at which the last of the game's players left it. */
static micros left_at(const struct saver *saver, const struct game *game)
{
    micros first = game->seats[FIRST_SIDE].expires_at;
    micros last = game->seats[game_seat_count(game) - 1].expires_at;
    return (first > last ? first : last) - saver->table->settings.game_ttl;
}

static bool write_changes(struct saver *saver, const struct list *due)
{
    bool written =
        (!saver->has_new_owners || write_owners(saver)) && write_changed_games(saver) &&
        account_rows_write(saver) &&
        (!saver->leagues->has_changes || league_rows_write_changed(saver->store, saver->leagues));
    for (struct list *node = due->next; written && node != due; node = node->next) {
        const struct saved_game *saved = leaving_at(node);
        written = unloaded_add(&saver->unloaded, saved->number, game_saved_as(saved),
                               left_at(saver, game_saved_as(saved)));
    }
    return written;
}

/* Moves to `due` the games that it is time to unload, unless they still have changes to store. */
static void pick_due_to_unload(struct saver *saver, struct list *due, micros now)
{
    for (struct list *node = saver->leaving.next; node != &saver->leaving;) {
        struct saved_game *saved = leaving_at(node);
        if (saved->leaving.deadline > now)
            return;
        node = node->next;
        if (!is_idle(game_saved_as(saved)))
            list_remove(&saved->leaving.node);
        else if (list_is_empty(&saved->in_changed))
            list_append(due, &saved->leaving.node);
    }
}

/* Follows a commit, and takes the games that it unloaded out of the table. The changed games stay
 * queued until the commit is confirmed, but their flags are cleared so that a retry does not write
 * them twice. */
static void note_written(struct saver *saver, struct list *due)
{
    saver->has_written_owners |= saver->has_new_owners;
    saver->has_new_owners = false;
    buffer_free(&saver->played);
    for (struct list *node = saver->changed.next; node != &saver->changed; node = node->next) {
        struct saved_game *saved = changed_at(node);
        saved->has_row = true;
        saved->needs_row = saved->needs_loaded_mark = saved->needs_score = false;
    }
    for (struct list *first; (first = list_first(due));) {
        struct game *game = game_saved_as(leaving_at(first));
        list_remove(first);
        census_add(&saver->unloaded.counts, game, 1);
        table_remove(saver->table, game);
    }
}

/* Writes whatever is waiting, and returns whether a restart would find all that is committed. */
static bool commit_and_confirm(struct saver *saver, micros now)
{
    struct store *store = saver->store;
    struct list due;
    list_init(&due);
    pick_due_to_unload(saver, &due, now);
    if (!has_rows_to_write(saver) && list_is_empty(&due))
        return store_confirm(store, now);
    /* Unloading can wait, so on its own it must not write to a file that has been moved. */
    bool may_write = has_changes(saver) || store_confirm(store, now);
    if (may_write && store_end(store, store_begin(store) && write_changes(saver, &due))) {
        note_written(saver, &due);
        return store_confirm(store, now);
    }
    /* Put the games back at the front of `leaving`, in their order, for the next try. */
    while (!list_is_empty(&due))
        list_append(saver->leaving.next, due.previous);
    return false;
}

static void note_outcome(struct saver *saver, bool stored)
{
    if (!stored)
        log_throttled(LEVEL_ERROR, "cannot write to %s, and will keep trying: %s",
                      saver->settings.path, saver->store->problem);
    else if (saver->is_failing)
        log_line(LEVEL_INFO, "writing to %s works again", saver->settings.path);
    saver->is_failing = !stored;
}

/* Returns when to do this again. A failure is only logged, because play can go on without it. */
static micros drop_old_games(struct saver *saver, micros now)
{
    bool has_more = false;
    if (unloaded_drop_old(&saver->unloaded, &has_more) && match_rows_sweep(saver->store, &has_more))
        return has_more ? now : now + CHECK_INTERVAL;
    log_throttled(LEVEL_WARNING, "cannot drop the old games of %s: %s", saver->settings.path,
                  saver->store->problem);
    return now + CHECK_INTERVAL;
}

bool saver_commit(struct saver *saver, micros now)
{
    bool unchanged = !has_changes(saver);
    bool is_due = now >= saver->check_at;
    if ((saver->is_failing || unchanged) && !is_due)
        return unchanged;
    bool stored = commit_and_confirm(saver, now);
    note_outcome(saver, stored);
    if (!stored) {
        saver->check_at = now + RETRY_INTERVAL;
        return unchanged;
    }
    clear_changes(saver);
    if (is_due)
        saver->check_at = drop_old_games(saver, now);
    return true;
}

bool saver_note_transaction(struct saver *saver)
{
    saver->is_unconfirmed = saver->settings.path != NULL;
    return saver->is_unconfirmed;
}

void saver_note_owners(struct saver *saver)
{
    if (saver->settings.path)
        saver->has_new_owners = true;
    else if (!owners_save(saver->store, saver->unloaded.accounts))
        log_line(LEVEL_ERROR, "cannot note who the players are: %s", saver->store->problem);
}

bool saver_is_due_a_check(const struct saver *saver, micros now)
{
    return now >= saver->check_at && (!saver->is_failing || !has_changes(saver));
}

/* ---- Finding games that are not in the table ---- */

/* A queued game must be looked for before the file is asked, because its row is out of date. */
static struct seat *find_changed(const struct saver *saver, const struct game_id *id)
{
    struct seat *seat = NULL;
    for (struct list *node = saver->changed.next; !seat && node != &saver->changed;
         node = node->next)
        seat = game_find_seat(game_saved_as(changed_at(node)), id);
    return seat;
}

/* Judges a search that gave no game. It is true if there was no row, and false, with a line in the
 * server's log, if there was one that could not be read. */
static bool is_absent(const struct saver *saver, const struct stored_game *found)
{
    if (found->number != 0)
        log_throttled(LEVEL_ERROR,
                      "%s: the row numbered %" PRId64
                      " of its games or its archive is damaged, or needs a game or a rule that "
                      "this server lacks",
                      saver->settings.path, found->number);
    return found->number == 0;
}

/* Gives the table a game that has been read from the file, along with the caller's reference. */
static void add_to_table(struct saver *saver, const struct stored_game *found)
{
    struct saved_game *saved = start_tracking(found->game, found->number, true);
    saved->was_unloaded = saved->needs_loaded_mark = true;
    queue_game(saver, saved);
    plan_unloading(saver, saved);
    census_add(&saver->unloaded.counts, found->game, -1);
    table_add(saver->table, found->game);
}

bool saver_load_game(struct saver *saver, const struct game_id *id)
{
    struct stored_game found = {0};
    if (!saver->settings.path || table_find_any(saver->table, id) || find_changed(saver, id))
        return true;
    if (!stored_games_find_unloaded(saver->store, id, sizeof(struct saved_game), &found))
        return false;
    check_ids(saver, &found);
    if (!found.game)
        return is_absent(saver, &found);
    bool has_expired = unloaded_has_expired(&saver->unloaded, &found);
    /* While commits fail no game can be unloaded, so loading more would fill the memory. */
    if (has_expired || saver->is_failing) {
        game_release(found.game);
        return has_expired;
    }
    add_to_table(saver, &found);
    return true;
}

bool saver_find(struct saver *saver, const struct game_id *id, struct seat **seat, bool *is_unsaved)
{
    *seat = find_changed(saver, id);
    if (*seat || !saver->settings.path) {
        *is_unsaved = *seat != NULL;
        if (*seat && record_is_over(record_of(*seat)) && saver->unloaded.archive_limit > 0)
            game_retain(game_of(*seat));
        else
            *seat = NULL;
        return true;
    }
    struct stored_game found;
    if (!stored_games_find_unloaded(saver->store, id, 0, &found) ||
        (found.number == 0 && !archive_find(saver->store, id, &found)))
        return false;
    *seat = found.game ? game_find_seat(found.game, id) : NULL;
    if (found.game && !*seat)
        game_release(found.game);
    return *seat || is_absent(saver, &found);
}
