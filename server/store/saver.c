#include "server/store/saver.h"

#include "server/os/log.h"
#include "server/store/commits.h"
#include "server/store/habit_rows.h"
#include "server/store/loading.h"
#include "server/store/scores.h"
#include "server/store/store.h"

#include <err.h>

#define RETRY_INTERVAL (SECOND / 4)
#define CHECK_INTERVAL SECOND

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

static void hear(struct listener *listener, const struct event *event)
{
    struct saver *saver = OWNER_OF(listener, struct saver, listener);
    if (event->kind == EVENT_STARTED)
        saved_games_add(&saver->games, event->game);
    struct saved_game *saved = saved_games_note_change(&saver->games, event->game);
    saved->has_news = true;
    saved->needs_row |= event->kind != EVENT_FIRED;
    saved->is_retired |= event->kind == EVENT_RETIRED;
    if (event->kind == EVENT_ENDED && makes_score_or_result(saver, event->game)) {
        list_append(&saver->games.changed, &saved->in_changed); /* in the order of their ends */
        saved->needs_score = true;
        saver->has_new_scores = true;
    }
}

static bool load(struct saver *saver, struct leagues *leagues, struct accounts *accounts)
{
    struct table *table = leagues->rooms->table;
    table->prefix_size = sizeof(struct saved_game);
    if (load_games(&saver->games, saver->store, table, saver->settings.archive_limit) &&
        league_rows_load(saver->store, leagues, accounts) && store_accept(saver->store))
        return true;
    warnx("cannot use %s: %s", saver->settings.path, store_problem(saver->store));
    return false;
}

bool saver_open(struct saver *saver, const struct saver_settings *settings, struct leagues *leagues,
                struct accounts *accounts)
{
    struct table *table = leagues->rooms->table;
    const unsigned changes = EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_PLACED) |
                             EVENT_BIT(EVENT_FIRED) | EVENT_BIT(EVENT_UNRANKED) |
                             EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_FORGOTTEN) |
                             EVENT_BIT(EVENT_RETIRED);
    *saver = (struct saver){.listener = {hear_without_file, EVENT_BIT(EVENT_ENDED), NULL},
                            .settings = *settings,
                            .store = store_open(settings->path, settings->sync),
                            .check_at = NEVER};
    if (settings->path) {
        saver->listener = (struct listener){hear, changes, NULL};
        saver->check_at = *table->now + CHECK_INTERVAL;
    }
    saved_games_open(&saver->games);
    listeners_add(&table->listeners, &saver->listener);
    return saver->store && (!settings->path || load(saver, leagues, accounts));
}

void saver_close(struct saver *saver)
{
    if (saver->is_failing && !list_is_empty(&saver->games.changed))
        log_line(LEVEL_ERROR, "the last changes could not be stored; none of them was answered");
    if (!saver->is_failing && saver->games.put_off_count > 0) /* so that queries find them */
        saved_games_write(&saver->games, saver->store, NEVER - SECOND);
    saved_games_close(&saver->games);
    store_close(saver->store);
}

static void note_outcome(struct saver *saver, bool stored, micros now)
{
    if (!stored)
        log_throttled(LEVEL_ERROR, "cannot write to %s, and will keep trying: %s",
                      saver->settings.path, store_problem(saver->store));
    else if (saver->is_failing)
        log_line(LEVEL_INFO, "writing to %s works again", saver->settings.path);
    saver->is_failing = !stored;
    saver->check_at = now + (stored ? CHECK_INTERVAL : RETRY_INTERVAL);
}

bool saver_commit(struct saver *saver, micros now)
{
    bool unchanged = list_is_empty(&saver->games.changed);
    if ((saver->is_failing || unchanged) && now < saver->check_at)
        return unchanged;
    bool has_work = !unchanged || (saver->games.put_off_count > 0 && !saver->is_failing);
    bool stored = (!has_work || saved_games_write(&saver->games, saver->store, now)) &&
                  store_confirm(saver->store, now);
    note_outcome(saver, stored, now);
    if (stored) {
        saved_games_clear_changes(&saver->games);
        saver->has_new_scores = false;
    }
    return stored || unchanged;
}

bool saver_confirm(struct saver *saver, micros now)
{
    return store_confirm(saver->store, now);
}

bool saver_is_due_a_check(const struct saver *saver, micros now)
{
    return now >= saver->check_at && (!saver->is_failing || list_is_empty(&saver->games.changed));
}

bool saver_find_retired(struct saver *saver, const struct game_id *id, struct seat **seat,
                        bool *is_unsaved)
{
    *seat = saved_games_find(&saver->games, id);
    if (!*seat || !record_is_over(record_of(*seat)) || saver->settings.archive_limit == 0)
        return archive_find(&saver->games.archive, saver->store, id, seat);
    *is_unsaved = saver_has_changes_to(saver, game_of(*seat));
    game_retain(game_of(*seat));
    return true;
}
