#include "server/games/table.h"

enum { OPENING_ROUNDS = 5 };

bool table_open(struct table *table, const struct table_settings *settings, const micros *now)
{
    *table =
        (struct table){.settings = *settings, .now = now, .heard_until = now, .paused_at = NEVER};
    list_init(&table->unfinished);
    list_init(&table->finished);
    list_init(&table->archive);
    for (size_t i = 0; i < COUNT_OF(table->clocks); i++)
        list_init(&table->clocks[i]);
    return index_open(&table->index);
}

void table_close(struct table *table)
{
    index_close(&table->index);
}

void table_set_paused(struct table *table, bool paused)
{
    if (paused) {
        table->paused_at = earlier(table->paused_at, *table->now);
    } else if (table->paused_at != NEVER) {
        table->paused_for += *table->now - table->paused_at;
        table->paused_at = NEVER;
    }
}

static void count(struct table *table, struct seat *seat)
{
    seat->counted = seat_state(seat) & 7U;
    table->seats_by_state[record_of(seat)->kind][seat->counted]++;
}

void table_recount(struct table *table, struct game *game)
{
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        if (seat->forgotten)
            continue;
        table->seats_by_state[game->record.kind][seat->counted]--;
        count(table, seat);
    }
}

void table_add(struct table *table, struct game *game)
{
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        if (seat->id.text[0] != '\0')
            index_add(&table->index, seat);
        if (!seat->forgotten) {
            table->seat_count++;
            count(table, seat);
            table_begin_aging(table, seat);
        }
    }
    if (game->match && !record_is_over(&game->record))
        table_start_clock(table, game);
    table->weight += game_weight(game);
    game_release(game); /* the index has it now */
}

void table_remove(struct table *table, struct game *game)
{
    table->weight -= game_weight(game);
    game_retain(game);
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        list_remove(&seat->in_queue);
        if (!seat->forgotten) {
            table->seat_count--;
            table->seats_by_state[game->record.kind][seat->counted]--;
        }
        if (seat->id.text[0] != '\0')
            index_remove(&table->index, seat);
    }
    game_release(game);
}

bool table_is_alive(const struct table *table, const struct seat *seat)
{
    return seat->holder || seat->expires_at > table_play_time(table);
}

struct seat *table_find(const struct table *table, const struct game_id *id)
{
    struct seat *seat = index_find(&table->index, id);
    return seat && !seat->forgotten && table_is_alive(table, seat) ? seat : NULL;
}

void table_detach(struct seat *seat)
{
    if (seat->holder)
        seat->holder->seat = NULL;
    seat->holder = NULL;
    list_remove(&seat->in_queue);
}

/* Every seat gets the same time to live, so a queue is in order of expiry. */
void table_begin_aging(struct table *table, struct seat *seat)
{
    seat->expires_at = table_play_time(table) + table->settings.game_ttl;
    list_append(record_is_over(record_of(seat)) ? &table->finished : &table->unfinished,
                &seat->in_queue);
}

void table_let_go(struct table *table, struct player *player)
{
    struct seat *seat = player->seat;
    if (!seat)
        return;
    table_detach(seat);
    table_begin_aging(table, seat);
    table_announce(table, EVENT_LET_GO, game_of(seat), player);
}

void table_hold(struct table *table, struct player *player, struct seat *seat)
{
    table_let_go(table, player);
    if (seat->holder)
        table_announce(table, EVENT_DISPLACED, game_of(seat), seat->holder);
    table_detach(seat);
    seat->holder = player;
    player->seat = seat;
}

void table_start_clock(struct table *table, struct game *game)
{
    bool opening = record_rounds(&game->record) == 0;
    micros allowed = table->settings.move_time * (opening ? OPENING_ROUNDS : 1);
    timed_schedule(&table->clocks[opening], &game->match->clock, table_play_time(table) + allowed);
}

void table_freeze(struct table *table, struct game *game)
{
    timed_schedule(&table->clocks[record_rounds(&game->record) == 0], &game->match->clock, NEVER);
    for (struct seat *seat = game->seats; seat < game->seats + SIDE_COUNT; seat++) {
        list_remove(&seat->in_queue);
        seat->expires_at = NEVER;
    }
}

int table_time_left(const struct table *table, const struct game *game)
{
    micros left = game->match->clock.deadline - table_play_time(table);
    return left > 0 ? (int)earlier((left + SECOND - 1) / SECOND, INT32_MAX) : 0;
}
