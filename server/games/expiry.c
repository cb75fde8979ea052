#include "server/games/expiry.h"

#include "server/games/actions.h"

enum {
    EXPIRIES_AT_A_TIME = 256,
    TIMEOUTS_AT_A_TIME = 64,
    EARLY_FORGETS_AT_A_TIME = 64,
    CACHE_LINE = 64
};

static struct seat *oldest(const struct list *queue)
{
    struct list *first = list_first(queue);
    return first ? OWNER_OF(first, struct seat, in_queue) : NULL;
}

static void drop(struct table *table, struct game *game)
{
    list_remove(&game->seats[FIRST_SIDE].in_queue);
    game_retain(game);
    for (int side = 0; side < game_seat_count(game); side++) {
        if (game->seats[side].id.text[0] != '\0')
            index_remove(&table->index, &game->seats[side]);
    }
    game_release(game);
}

/* The next two games to be dropped have long left the processor's caches. Waiting for them would
 * cost a busy server a twentieth of its speed. */
static void prefetch_oldest(struct table *table)
{
    const struct seat *next = oldest(&table->archive);
    if (!next || next->in_queue.next == &table->archive)
        return;
    index_prefetch(&table->index, next);
    for (size_t at = 0; at < record_of(next)->capacity * sizeof(struct move); at += CACHE_LINE)
        __builtin_prefetch((const char *)record_of(next)->moves + at, true);
    const char *after = (const char *)OWNER_OF(next->in_queue.next, struct game, seats[0].in_queue);
    for (size_t at = 0; at < sizeof(struct game) + sizeof(struct seat) + CACHE_LINE;
         at += CACHE_LINE)
        __builtin_prefetch(after + at, true);
}

static void retire(struct table *table, struct game *game)
{
    table->weight -= game_weight(game);
    table_announce(table, EVENT_RETIRED, game, NULL);
    if (!record_is_over(&game->record)) {
        drop(table, game);
        return;
    }
    list_append(&table->archive, &game->seats[FIRST_SIDE].in_queue);
    if (table->archive_count < table->settings.archive_limit)
        table->archive_count++;
    else
        drop(table, game_of(oldest(&table->archive)));
    prefetch_oldest(table);
}

void expiry_forget(struct table *table, struct seat *seat, enum ending ending)
{
    struct game *game = game_of(seat);
    if (!record_is_over(&game->record) && (game->match || ending == ENDING_RESIGNED))
        table_concede(table, seat, ending);
    quota_give_back(&seat->quota, RESOURCE_GAMES);
    table_detach(seat);
    seat->forgotten = true;
    table->seat_count--;
    table->seats_by_state[game->record.kind][seat->counted]--;
    table_announce(table, EVENT_FORGOTTEN, game, NULL);
    if (!game->match || other_seat(seat)->forgotten)
        retire(table, game);
}

static bool exceeds(const struct table *table, size_t max_games, size_t max_weight)
{
    return table->seat_count > max_games || table_is_heavier_than(table, max_weight);
}

/* Finished games make way before the last tenth, or an address with many could fill that too by
 * taking their places. A few at a time are enough to gain on it. */
void expiry_make_way(struct table *table, size_t share_of_games, size_t share_of_weight)
{
    for (int i = 0; oldest(&table->finished); i++) {
        bool is_early =
            i < EARLY_FORGETS_AT_A_TIME && exceeds(table, share_of_games, share_of_weight);
        if (!is_early && !exceeds(table, table->settings.max_games, table->settings.max_weight))
            return;
        expiry_forget(table, oldest(&table->finished), ENDING_NONE);
    }
}

static struct seat *next_to_expire(const struct table *table)
{
    struct seat *unfinished = oldest(&table->unfinished);
    struct seat *finished = oldest(&table->finished);
    return !finished || (unfinished && unfinished->expires_at < finished->expires_at) ? unfinished
                                                                                      : finished;
}

static micros next_expiry(const struct table *table)
{
    const struct seat *seat = next_to_expire(table);
    return seat ? seat->expires_at : NEVER;
}

static const struct list *next_clocks(const struct table *table)
{
    const struct list *clocks = table->clocks;
    return &clocks[timed_next_deadline(&clocks[1]) < timed_next_deadline(&clocks[0])];
}

micros expiry_deadline(const struct table *table)
{
    micros play_time = earlier(next_expiry(table), timed_next_deadline(next_clocks(table)));
    return play_time != NEVER && table->paused_at == NEVER ? play_time + table->paused_for : NEVER;
}

static void expire(struct table *table, struct seat *seat)
{
    /* Two players who expire together, as after a restart, are both absent. */
    struct game *game = game_of(seat);
    if (game->match && !record_is_over(&game->record) && !table_is_alive(table, other_seat(seat))) {
        table_time_out(table, game);
        expiry_forget(table, other_seat(seat), ENDING_NONE);
    }
    expiry_forget(table, seat, ENDING_TIMEOUT);
}

void expiry_tick(struct table *table)
{
    if (table->paused_at != NEVER)
        return;
    micros now = table_play_time(table);
    micros heard = *table->heard_until - table->paused_for;
    for (int i = 0; i < TIMEOUTS_AT_A_TIME && timed_next_deadline(next_clocks(table)) <= heard; i++)
        table_time_out(table, OWNER_OF(timed_first(next_clocks(table)), struct match, clock)->game);
    for (int i = 0; i < EXPIRIES_AT_A_TIME && next_expiry(table) <= now; i++)
        expire(table, next_to_expire(table));
}
