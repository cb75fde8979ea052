/* The referee: opening and closing all that the sessions share, committing, and keeping time. */
#include "server/commands/internal.h"

#include <err.h>

/* Without the players file nobody can log in, so nobody may lose a match for failing to. */
static void stop_clocks_of_owners(struct referee *referee)
{
    struct list *clocks = referee->table.clocks;
    for (struct list *queue = clocks; queue < clocks + COUNT_OF(referee->table.clocks); queue++) {
        for (struct list *node = queue->previous, *before = NULL; node != queue; node = before) {
            struct match *match = OWNER_OF(node, struct match, clock.node);
            const struct seat *seats = match->game->seats;
            before = node->previous;
            if (accounts_find(&referee->accounts, &seats[FIRST_SIDE].name) ||
                accounts_find(&referee->accounts, &seats[SECOND_SIDE].name))
                table_freeze(&referee->table, match->game);
        }
    }
}

static bool open_saver(struct referee *referee)
{
    const struct referee_settings *settings = &referee->settings;
    struct saver_settings saver = {.path = settings->data_path,
                                   .sync = settings->sync,
                                   .takes_scores = !settings->debug,
                                   .archive_limit = settings->archive_limit,
                                   .unloaded_limit = settings->unloaded_limit,
                                   .linger = settings->linger};
    if (!saver_open(&referee->saver, &saver, &referee->leagues, &referee->accounts))
        return false;
    if (settings->players_path)
        saver_follow_accounts(&referee->saver);
    for (size_t i = 0; i < referee->accounts.barred_count; i++)
        leagues_set_barred(&referee->leagues, &referee->accounts.barred[i], true);
    if (!settings->players_path)
        stop_clocks_of_owners(referee);
    return true;
}

bool referee_open(struct referee *referee, const struct referee_settings *settings, micros now)
{
    /* The opponents have large buffers, which take no memory as long as they are not touched. */
    memset(referee, 0, offsetof(struct referee, opponents));
    referee->settings = *settings;
    referee->started_at = now;
    referee->now = now;
    memcpy(referee->quotas.limits, settings->per_address, sizeof settings->per_address);
    opponents_open(&referee->opponents, settings->config_path, settings->opponents_folder);
    list_init(&referee->deferred);
    list_init(&referee->sliced);
    list_init(&referee->spectators);
    list_init(&referee->news);
    list_init(&referee->held_news);
    list_init(&referee->untold);
    struct table_settings table = {.game_ttl = settings->game_ttl,
                                   .move_time = settings->move_time,
                                   .max_games = settings->max_games,
                                   .max_weight = settings->max_weight,
                                   .archive_limit =
                                       settings->data_path ? 0 : settings->archive_limit};
    bool has_memory = table_open(&referee->table, &table, &referee->now);
    has_memory &= rooms_open(&referee->rooms, &referee->table);
    has_memory &= leagues_open(&referee->leagues, &referee->rooms);
    referee->leagues.time_of_day = time;
    referee->leagues.can_log_in = settings->players_path != NULL;
    if (has_memory)
        return open_saver(referee);
    warn("cannot start");
    return false;
}

void referee_close(struct referee *referee)
{
    opponents_close(&referee->opponents);
    if (referee->saver.store)
        saver_close(&referee->saver);
    table_close(&referee->table);
    leagues_close(&referee->leagues);
    rooms_close(&referee->rooms);
    accounts_free(&referee->accounts);
}

/* No clock runs while nobody can move. */
static void update_pause(struct referee *referee)
{
    table_set_paused(&referee->table, referee->stopping || referee->saver.is_failing);
}

void referee_begin_stopping(struct referee *referee)
{
    referee->stopping = true;
    update_pause(referee);
}

bool referee_commit(struct referee *referee)
{
    bool stored = saver_commit(&referee->saver, referee->now);
    update_pause(referee);
    return stored;
}

micros referee_deadline(const struct referee *referee)
{
    if (!list_is_empty(&referee->spectators) || !list_is_empty(&referee->sliced) ||
        !list_is_empty(&referee->news))
        return referee->now;
    micros waits =
        earlier(rooms_deadline(&referee->rooms), timed_next_deadline(&referee->deferred));
    waits = earlier(waits, timed_next_deadline(&referee->held_news));
    waits = earlier(waits, timed_next_deadline(&referee->untold));
    micros games = earlier(table_deadline(&referee->table), leagues_deadline(&referee->leagues));
    return earlier(referee->saver.check_at, earlier(waits, games));
}

void referee_tick(struct referee *referee)
{
    if (saver_is_due_a_check(&referee->saver, referee->now))
        referee_commit(referee);
    leagues_tick(&referee->leagues);
    rooms_tick(&referee->rooms);
    table_tick(&referee->table);
}
