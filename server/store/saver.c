#include "server/store/saver.h"

#include "server/os/os.h"
#include "server/store/commits.h"
#include "server/store/habit_rows.h"
#include "server/store/scores.h"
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
        log_throttled(LEVEL_ERROR, "lost a score or a result: %s", store_problem(saver->store));
}

static struct saved_game *take_in(struct game *game, int64_t number, bool has_row)
{
    struct saved_game *saved = saved_game_of(game);
    *saved = (struct saved_game){.number = number, .has_row = has_row};
    list_init(&saved->in_changed);
    list_init(&saved->leaving.node);
    return saved;
}

static void note_change(struct saver *saver, struct saved_game *saved)
{
    if (!list_is_empty(&saved->in_changed))
        return;
    game_retain(game_saved_as(saved));
    list_append(&saver->changed, &saved->in_changed);
}

/* A running match stays in the table, where its clock is. */
static bool is_idle(const struct game *game)
{
    return !game->seats[FIRST_SIDE].holder &&
           (!game->match || (!game->seats[SECOND_SIDE].holder && record_is_over(&game->record)));
}

static void plan_rest(struct saver *saver, struct saved_game *saved)
{
    micros now = *saver->table->now;
    if (saver->settings.linger > 0 && saved->has_rested) {
        /* It goes before all that linger, with no search for its place. */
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
                                   ? take_in(event->game, ++saver->last_number, false)
                                   : saved_game_of(event->game);
    saved->is_retired |= event->kind == EVENT_RETIRED;
    if (saved->is_retired)
        list_remove(&saved->leaving.node);
    else if (is_idle(event->game))
        plan_rest(saver, saved);
    if (event->kind == EVENT_LET_GO)
        return;
    note_change(saver, saved);
    saved->has_news = saved->needs_row = true;
    if (event->kind == EVENT_ENDED && makes_score_or_result(saver, event->game)) {
        list_append(&saver->changed, &saved->in_changed); /* in the order of their ends */
        saved->needs_score = true;
        saver->has_new_scores = true;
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

/* Leaves NULL in `found->game` unless the table could take it. */
static void check_ids(const struct saver *saver, struct stored_game *found)
{
    if (found->game && !has_new_ids(saver->table, found->game)) {
        game_release(found->game);
        found->game = NULL;
    }
}

/* Of the games that were in play when the server stopped, only the running matches still are. */
static bool load_games(struct saver *saver)
{
    struct store *store = saver->store;
    struct stored_game found = {0};
    while (stored_games_next_in_play(store, found.number, sizeof(struct saved_game), &found)) {
        if (found.number == 0)
            return stored_games_take_census(store, &saver->resting.census);
        check_ids(saver, &found);
        if (!found.game)
            return store_fail(store,
                              "game number %" PRId64
                              " in it is damaged; restore a backup, or delete that row",
                              found.number);
        if (!is_idle(found.game)) {
            take_in(found.game, found.number, true);
            table_add(saver->table, found.game);
            continue;
        }
        bool rests = sql_begin_repairs(store) && resting_add(&saver->resting, found.number,
                                                             found.game, saver->resting.started_at);
        game_release(found.game);
        if (!rests)
            break;
    }
    return false;
}

static bool load_bounds(struct saver *saver)
{
    struct resting *resting = &saver->resting;
    struct store *store = saver->store;
    bool is_given = resting->archive_limit != NOT_GIVEN;
    if (!remembered_bound(store, KEEP_GAMES_OPTION, GAMES_KEPT_IN_FILE, &resting->limit) ||
        !remembered_bound(store, ARCHIVE_OPTION, ARCHIVE_IN_FILE, &resting->archive_limit) ||
        (is_given && !archive_trim(store, resting->archive_limit)))
        return false;
    if (is_given && sqlite3_changes(store->database) > 0)
        log_line(LEVEL_WARNING, "dropping the oldest %d games of the archive, to fit --archive %zu",
                 sqlite3_changes(store->database), resting->archive_limit);
    return true;
}

static bool load(struct saver *saver, struct leagues *leagues, struct accounts *accounts)
{
    struct store *store = saver->store;
    saver->table->prefix_size = sizeof(struct saved_game);
    if (remembered_load_owners(store, accounts) &&
        stored_games_find_latest(store, &saver->last_number, &saver->resting.left_at_start) &&
        load_games(saver) && league_rows_load(store, leagues, accounts) && load_bounds(saver) &&
        store_accept(store))
        return true;
    warnx("cannot use %s: %s", saver->settings.path, store_problem(store));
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
                            .check_at = NEVER};
    saver->resting = (struct resting){.store = saver->store,
                                      .table = table,
                                      .accounts = accounts,
                                      .limit = settings->resting_limit,
                                      .archive_limit = settings->archive_limit,
                                      .started_at = table_play_time(table)};
    if (settings->path) {
        saver->listener = (struct listener){hear, changes, NULL};
        saver->check_at = *table->now + CHECK_INTERVAL;
    }
    list_init(&saver->changed);
    list_init(&saver->leaving);
    listeners_add(&table->listeners, &saver->listener);
    return saver->store && (!settings->path || load(saver, leagues, accounts));
}

static void clear_changes(struct saver *saver)
{
    for (struct list *first; (first = list_first(&saver->changed));) {
        list_remove(first);
        changed_at(first)->has_news = false;
        game_release(game_saved_as(changed_at(first)));
    }
    saver->has_new_scores = saver->is_unconfirmed = false;
}

void saver_close(struct saver *saver)
{
    if (saver->is_failing && !list_is_empty(&saver->changed))
        log_line(LEVEL_ERROR, "the last changes could not be stored; none of them was answered");
    clear_changes(saver);
    store_close(saver->store);
}

static bool write_game(struct saver *saver, const struct saved_game *saved)
{
    struct store *store = saver->store;
    const struct game *game = game_saved_as(saved);
    if (saved->needs_score && !scores_add_game(store, game))
        return false;
    if (saved->is_retired)
        return !saved->needs_row ||
               ((!saved->has_row || stored_games_delete(store, saved->number)) &&
                (!record_is_over(&game->record) ||
                 (archive_add(store, game) && archive_trim(store, saver->resting.archive_limit))));
    if (!saved->has_row)
        return stored_games_insert(store, saved->number, game);
    return (!saved->needs_waking || stored_games_wake(store, saved->number)) &&
           (!saved->needs_row || stored_games_update(store, saved->number, game));
}

/* Moves the games that are due, and whose changes are all stored, from `leaving` to `due`. */
static void pick_resting(struct saver *saver, struct list *due, micros now)
{
    for (struct list *node = saver->leaving.next; node != &saver->leaving;) {
        struct saved_game *saved = OWNER_OF(node, struct saved_game, leaving.node);
        if (saved->leaving.deadline > now)
            return;
        node = node->next;
        if (!is_idle(game_saved_as(saved)))
            list_remove(&saved->leaving.node);
        else if (list_is_empty(&saved->in_changed))
            list_append(due, &saved->leaving.node);
    }
}

/* Takes over a game that was at rest. */
static void bring_back(struct saver *saver, const struct stored_game *found)
{
    struct saved_game *saved = take_in(found->game, found->number, true);
    saved->has_rested = saved->needs_waking = true;
    note_change(saver, saved);
    plan_rest(saver, saved);
    census_count(&saver->resting.census, found->game, -1);
    table_add(saver->table, found->game);
}

/* When the last of its seats began to age. */
static micros left_at(const struct saver *saver, const struct game *game)
{
    micros first = game->seats[FIRST_SIDE].expires_at;
    micros last = game->seats[game_seat_count(game) - 1].expires_at;
    return (first > last ? first : last) - saver->table->settings.game_ttl;
}

/* The games of a converted file were put to rest before the players file had been read. */
static bool write_owners(struct saver *saver)
{
    struct store *store = saver->store;
    return remembered_set_owners(store, saver->resting.accounts) &&
           (!store->is_converted || saver->has_written_owners || stored_games_favour_owners(store));
}

static bool write_changes(struct saver *saver, const struct list *due)
{
    bool written = !saver->has_new_owners || write_owners(saver);
    for (struct list *node = saver->changed.next; written && node != &saver->changed;
         node = node->next)
        written = write_game(saver, changed_at(node));
    for (struct list *node = due->next; written && node != due; node = node->next) {
        const struct saved_game *saved = OWNER_OF(node, struct saved_game, leaving.node);
        written = resting_add(&saver->resting, saved->number, game_saved_as(saved),
                              left_at(saver, game_saved_as(saved)));
    }
    return written;
}

/* The changes stay on their list until they are confirmed, but are not written twice. */
static void note_written(struct saver *saver, struct list *due)
{
    saver->has_written_owners |= saver->has_new_owners;
    saver->has_new_owners = false;
    for (struct list *node = saver->changed.next; node != &saver->changed; node = node->next) {
        struct saved_game *saved = changed_at(node);
        saved->has_row = true;
        saved->needs_row = saved->needs_waking = saved->needs_score = false;
    }
    for (struct list *first; (first = list_first(due));) {
        struct game *game = game_saved_as(OWNER_OF(first, struct saved_game, leaving.node));
        list_remove(first);
        census_count(&saver->resting.census, game, 1);
        table_remove(saver->table, game);
    }
}

static bool commit_changes(struct saver *saver, micros now)
{
    struct list due;
    list_init(&due);
    pick_resting(saver, &due, now);
    if (list_is_empty(&saver->changed) && list_is_empty(&due) && !saver->has_new_owners)
        return true;
    if (store_end(saver->store, store_begin(saver->store) && write_changes(saver, &due))) {
        note_written(saver, &due);
        return true;
    }
    while (!list_is_empty(&due))
        list_append(saver->leaving.next, due.previous);
    return false;
}

static void note_outcome(struct saver *saver, bool stored)
{
    if (!stored)
        log_throttled(LEVEL_ERROR, "cannot write to %s, and will keep trying: %s",
                      saver->settings.path, store_problem(saver->store));
    else if (saver->is_failing)
        log_line(LEVEL_INFO, "writing to %s works again", saver->settings.path);
    saver->is_failing = !stored;
}

static bool has_changes(const struct saver *saver)
{
    return !list_is_empty(&saver->changed) || saver->has_new_owners || saver->is_unconfirmed;
}

/* Play goes on even if the old games cannot be dropped. Returns when to do this again. */
static micros tidy(struct saver *saver, micros now)
{
    bool has_more = false;
    if (resting_drop_old(&saver->resting, &has_more))
        return has_more ? now : now + CHECK_INTERVAL;
    log_throttled(LEVEL_WARNING, "cannot drop the old games of %s: %s", saver->settings.path,
                  store_problem(saver->store));
    return now + CHECK_INTERVAL;
}

bool saver_commit(struct saver *saver, micros now)
{
    bool unchanged = !has_changes(saver);
    bool is_due = now >= saver->check_at;
    if ((saver->is_failing || unchanged) && !is_due)
        return unchanged;
    /* Putting games to rest can wait, so it must not write to a file that has been moved. */
    bool stored = (!unchanged || store_confirm(saver->store, now)) && commit_changes(saver, now) &&
                  store_confirm(saver->store, now);
    note_outcome(saver, stored);
    if (!stored) {
        saver->check_at = now + RETRY_INTERVAL;
        return unchanged;
    }
    clear_changes(saver);
    if (is_due)
        saver->check_at = tidy(saver, now);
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
    else if (!remembered_set_owners(saver->store, saver->resting.accounts))
        log_line(LEVEL_ERROR, "cannot note who the players are: %s", store_problem(saver->store));
}

bool saver_is_due_a_check(const struct saver *saver, micros now)
{
    return now >= saver->check_at && (!saver->is_failing || !has_changes(saver));
}

/* The file does not yet know what has become of these. */
static struct seat *find_changed(const struct saver *saver, const struct game_id *id)
{
    struct seat *seat = NULL;
    for (struct list *node = saver->changed.next; !seat && node != &saver->changed;
         node = node->next)
        seat = game_find_seat(game_saved_as(changed_at(node)), id);
    return seat;
}

/* For a search that gave no game: false if there is a row, which cannot be read. */
static bool is_absent(const struct saver *saver, const struct stored_game *found)
{
    if (found->number != 0)
        log_throttled(LEVEL_ERROR,
                      "%s: the row numbered %" PRId64 " of its games or its archive is damaged",
                      saver->settings.path, found->number);
    return found->number == 0;
}

bool saver_wake(struct saver *saver, const struct game_id *id)
{
    struct stored_game found = {0};
    if (!saver->settings.path || index_find(&saver->table->index, id) || find_changed(saver, id))
        return true;
    if (!stored_games_find_resting(saver->store, id, sizeof(struct saved_game), &found))
        return false;
    check_ids(saver, &found);
    if (!found.game)
        return is_absent(saver, &found);
    bool has_expired = resting_has_expired(&saver->resting, &found);
    /* It could not be put to rest again, so memory would fill. */
    if (has_expired || saver->is_failing) {
        game_release(found.game);
        return has_expired;
    }
    bring_back(saver, &found);
    return true;
}

bool saver_find(struct saver *saver, const struct game_id *id, struct seat **seat, bool *is_unsaved)
{
    *seat = find_changed(saver, id);
    if (*seat || !saver->settings.path) {
        *is_unsaved = *seat != NULL;
        if (*seat && record_is_over(record_of(*seat)) && saver->resting.archive_limit > 0)
            game_retain(game_of(*seat));
        else
            *seat = NULL;
        return true;
    }
    struct stored_game found;
    if (!stored_games_find_resting(saver->store, id, 0, &found) ||
        (found.number == 0 && !archive_find(saver->store, id, &found)))
        return false;
    *seat = found.game ? game_find_seat(found.game, id) : NULL;
    if (found.game && !*seat)
        game_release(found.game);
    return *seat || is_absent(saver, &found);
}
