/* The table of games: it owns each game, knows who holds which seat, runs the clocks, and lets the
 * games that nobody wants any more expire. */
#include "server/games/games.h"
#include "server/opponents/opponents.h"

#include <stdlib.h>

enum { EXPIRIES_AT_A_TIME = 256, TIMEOUTS_AT_A_TIME = 64, EARLY_FORGETS_AT_A_TIME = 64 };

/* ---- One game ---- */

static bool add_match(struct game *game, const struct name *room)
{
    game->match = malloc(sizeof *game->match);
    if (!game->match)
        return false;
    *game->match = (struct match){.game = game, .room = *room};
    list_init(&game->match->clock.node);
    list_init(&game->match->in_league);
    list_init(&game->match->spectators);
    return true;
}

static enum rival rival_in(const struct game_setup *setup)
{
    if (setup->room)
        return RIVAL_PLAYER;
    return setup->opponent && opponent_fires(setup->opponent) ? RIVAL_COMPUTER : RIVAL_NONE;
}

struct game *game_new(const struct game_setup *setup)
{
    size_t seat_count = setup->room ? SIDE_COUNT : 1;
    char *block =
        malloc(setup->prefix_size + sizeof(struct game) + seat_count * sizeof(struct seat) +
               setup->rules->kind->size(setup->rules).state);
    if (!block)
        return NULL;
    memset(block, 0, setup->prefix_size);
    struct game *game = (struct game *)(void *)(block + setup->prefix_size);
    *game = (struct game){.references = 1, .prefix_size = (uint8_t)setup->prefix_size};
    if (setup->room && !add_match(game, setup->room)) {
        free(block);
        return NULL;
    }
    for (size_t side = 0; side < seat_count; side++) {
        game->seats[side] = (struct seat){.side = (uint8_t)side};
        list_init(&game->seats[side].in_queue);
    }
    record_start(&game->record, setup->rules, rival_in(setup), setup->seeds,
                 &game->seats[seat_count]);
    game->opponent = setup->opponent ? opponent_share(setup->opponent) : NULL;
    return game;
}

void game_release(struct game *game)
{
    if (--game->references > 0)
        return;
    for (int side = 0; side < game_seat_count(game); side++)
        quota_give_back(&game->seats[side].quota, RESOURCE_GAMES);
    record_free(&game->record);
    opponent_release(game->opponent);
    free(game->match);
    free((char *)game - game->prefix_size);
}

/* The most memory that the game can come to take, in bytes. It never changes. */
static size_t game_weight(const struct game *game)
{
    enum { OVERHEAD = 128 }; /* This stands for the allocator's own bytes, and the hash table's. */
    struct game_size size = game->record.size;
    return OVERHEAD + game->prefix_size + sizeof *game +
           (size_t)game_seat_count(game) * sizeof *game->seats + size.state +
           size.moves * sizeof(struct move) + (game->match ? sizeof *game->match : 0) +
           (game->opponent ? opponent_weight(game->opponent) : 0);
}

const char *game_opponent_name(const struct game *game)
{
    if (game->match)
        return "player";
    return game->opponent ? game->opponent->name.text : "";
}

struct seat *game_find_seat(struct game *game, const struct game_id *id)
{
    for (int side = 0; side < game_seat_count(game); side++) {
        if (strcmp(game->seats[side].id.text, id->text) == 0)
            return &game->seats[side];
    }
    return NULL;
}

bool game_id_parse(struct text text, struct game_id *id)
{
    *id = (struct game_id){{0}};
    for (size_t i = 0; i < text.length && i < ID_LENGTH; i++) {
        if (!ascii_is_letter(text.start[i]) && !ascii_is_digit(text.start[i]))
            return false;
        id->text[i] = ascii_lower(text.start[i]);
    }
    return text.length == ID_LENGTH;
}

/* ---- Finding a seat by its id ---- */

/* Ids are the server's own random choice, so no client can aim them at one bucket. */
static size_t hash_of_id(const struct game_id *id)
{
    uint64_t word;
    memcpy(&word, id->text, sizeof word);
    return (size_t)(((word ^ word >> 29U) * UINT64_C(0x9E3779B97F4A7C15)) >> 32U);
}

static struct seat *seat_at(const struct hash_node *node)
{
    return OWNER_OF(node, struct seat, by_id);
}

static size_t hash_of_seat(const struct hash_node *node)
{
    return hash_of_id(&seat_at(node)->id);
}

static void release_seat(struct hash_node *node)
{
    game_release(game_of(seat_at(node)));
}

struct seat *table_find_any(const struct table *table, const struct game_id *id)
{
    for (struct hash_node *node = hash_chain(&table->by_id, hash_of_id(id)); node;
         node = node->next) {
        if (memcmp(seat_at(node)->id.text, id->text, ID_LENGTH) == 0)
            return seat_at(node);
    }
    return NULL;
}

static bool has_expired(const struct table *table, const struct seat *seat)
{
    return !seat->holder && seat->expires_at <= table_play_time(table);
}

struct seat *table_find(const struct table *table, const struct game_id *id)
{
    struct seat *seat = table_find_any(table, id);
    return seat && !seat->forgotten && !has_expired(table, seat) ? seat : NULL;
}

/* ---- The table itself ---- */

bool table_open(struct table *table, const struct table_settings *settings, const micros *now)
{
    *table =
        (struct table){.settings = *settings, .now = now, .heard_until = now, .paused_at = NEVER};
    list_init(&table->unfinished);
    list_init(&table->finished);
    list_init(&table->archive);
    for (size_t i = 0; i < COUNT_OF(table->clocks); i++)
        list_init(&table->clocks[i]);
    return hash_open(&table->by_id, hash_of_seat);
}

void table_close(struct table *table)
{
    hash_close(&table->by_id, release_seat);
}

void table_listen(struct table *table, struct listener *listener)
{
    struct listener **link = &table->listeners;
    while (*link)
        link = &(*link)->next;
    listener->next = NULL;
    *link = listener;
    table->wanted_events |= listener->kinds;
}

static void announce(struct table *table, enum event_kind kind, struct game *game,
                     struct player *cause)
{
    table_announce(table, &(struct event){kind, game, cause, NULL});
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

static size_t *counts_for(struct table *table, const struct seat *seat)
{
    return table->census.seats_by_state[kind_number(record_of(seat)->rules.kind)];
}

static void count(struct table *table, struct seat *seat)
{
    seat->counted = seat_state(seat) & 7U;
    counts_for(table, seat)[seat->counted]++;
    table->census.seats++;
}

static void uncount(struct table *table, const struct seat *seat)
{
    counts_for(table, seat)[seat->counted]--;
    table->census.seats--;
}

static void recount(struct table *table, struct game *game)
{
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        if (seat->forgotten)
            continue;
        uncount(table, seat);
        count(table, seat);
    }
}

void table_note_placing(struct table *table, struct seat *seat)
{
    recount(table, game_of(seat));
    announce(table, EVENT_PLACED, game_of(seat), seat->holder);
}

/* Every seat gets the same time to live, so each queue stays in order of expiry. */
static void begin_aging(struct table *table, struct seat *seat)
{
    seat->expires_at = table_play_time(table) + table->settings.game_ttl;
    list_append(record_is_over(record_of(seat)) ? &table->finished : &table->unfinished,
                &seat->in_queue);
}

void table_add(struct table *table, struct game *game)
{
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        game_retain(game);
        hash_add(&table->by_id, &seat->by_id);
        if (!seat->forgotten) {
            count(table, seat);
            begin_aging(table, seat);
        }
    }
    if (game->match && !record_is_over(&game->record))
        table_start_clock(table, game);
    table->weight += game_weight(game);
    game_release(game);
}

/* This frees the game, unless someone else has retained it. */
static void drop(struct table *table, struct game *game)
{
    for (int side = game_seat_count(game) - 1; side >= 0; side--) {
        list_remove(&game->seats[side].in_queue);
        hash_remove(&table->by_id, &game->seats[side].by_id);
    }
    game->references -= (uint8_t)(game_seat_count(game) - 1);
    game_release(game);
}

void table_remove(struct table *table, struct game *game)
{
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        if (!seat->forgotten)
            uncount(table, seat);
    }
    table->weight -= game_weight(game);
    drop(table, game);
}

/* ---- Holding a seat ---- */

/* Takes the seat from its holder, or out of its queue. */
static void detach(struct seat *seat)
{
    if (seat->holder)
        seat->holder->seat = NULL;
    seat->holder = NULL;
    list_remove(&seat->in_queue);
}

void table_let_go(struct table *table, struct player *player)
{
    struct seat *seat = player->seat;
    if (!seat)
        return;
    detach(seat);
    begin_aging(table, seat);
    announce(table, EVENT_LET_GO, game_of(seat), player);
}

void table_hold(struct table *table, struct player *player, struct seat *seat)
{
    table_let_go(table, player);
    if (seat->holder)
        announce(table, EVENT_DISPLACED, game_of(seat), seat->holder);
    detach(seat);
    seat->holder = player;
    player->seat = seat;
}

/* ---- The clock of a match ---- */

void table_start_clock(struct table *table, struct game *game)
{
    bool opening = game->record.rounds == 0;
    micros own = game->match->move_time;
    micros allowed = (own ? own : table->settings.move_time) * (opening ? OPENING_ROUNDS : 1);
    timed_schedule(&table->clocks[(own ? USUAL_CLOCK_QUEUES : 0) + opening], &game->match->clock,
                   table_play_time(table) + allowed);
}

void table_freeze(struct table *table, struct game *game)
{
    timed_schedule(&table->clocks[game->record.rounds == 0], &game->match->clock, NEVER);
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

/* ---- The end of a game ---- */

void table_end_game(struct table *table, struct game *game, struct player *cause)
{
    if (game->match)
        list_remove(&game->match->clock.node);
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        quota_give_back(&seat->quota, RESOURCE_GAMES);
        if (!seat->holder)
            begin_aging(table, seat);
    }
    recount(table, game);
    announce(table, EVENT_ENDED, game, cause);
}

void table_concede(struct table *table, struct seat *seat, enum ending ending)
{
    record_call_off(record_of(seat), side_bit(seat->side), ending);
    table_end_game(table, game_of(seat), seat->holder);
}

void table_abort(struct table *table, struct game *game)
{
    record_abort(&game->record);
    table_end_game(table, game, NULL);
}

/* Ends a match against whoever owes a shot. */
static void time_out(struct table *table, struct game *game)
{
    unsigned late = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        late |= record_waits(&game->record, side) ? 0 : side_bit(side);
    record_call_off(&game->record, late, ENDING_TIMEOUT);
    table_end_game(table, game, NULL);
}

/* ---- How games leave the table ---- */

static struct seat *oldest(const struct list *queue)
{
    struct list *first = list_first(queue);
    return first ? OWNER_OF(first, struct seat, in_queue) : NULL;
}

static void retire(struct table *table, struct game *game)
{
    table->weight -= game_weight(game);
    announce(table, EVENT_RETIRED, game, NULL);
    if (!record_is_over(&game->record)) {
        drop(table, game);
        return;
    }
    list_append(&table->archive, &game->seats[FIRST_SIDE].in_queue);
    if (table->archive_count < table->settings.archive_limit)
        table->archive_count++;
    else
        drop(table, game_of(oldest(&table->archive)));
}

void table_forget(struct table *table, struct seat *seat, enum ending ending)
{
    struct game *game = game_of(seat);
    if (!record_is_over(&game->record) && (game->match || ending == ENDING_RESIGNED))
        table_concede(table, seat, ending);
    quota_give_back(&seat->quota, RESOURCE_GAMES);
    detach(seat);
    seat->forgotten = true;
    uncount(table, seat);
    announce(table, EVENT_FORGOTTEN, game, NULL);
    if (!game->match || other_seat(seat)->forgotten)
        retire(table, game);
}

static bool exceeds(const struct table *table, size_t max_games, size_t max_weight)
{
    return table->census.seats > max_games || table_is_heavier_than(table, max_weight);
}

/* Finished games make way before the last tenth of the table is reached. Otherwise an address with
 * many games could fill that tenth too, by taking their places. A few for each new game are enough.
 */
void table_make_way(struct table *table, size_t share_of_games, size_t share_of_weight)
{
    for (int i = 0; oldest(&table->finished); i++) {
        bool is_early =
            i < EARLY_FORGETS_AT_A_TIME && exceeds(table, share_of_games, share_of_weight);
        if (!is_early && !exceeds(table, table->settings.max_games, table->settings.max_weight))
            return;
        table_forget(table, oldest(&table->finished), ENDING_NONE);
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
    const struct list *next = table->clocks;
    for (const struct list *other = next + 1; other < table->clocks + CLOCK_QUEUES; other++) {
        if (timed_next_deadline(other) < timed_next_deadline(next))
            next = other;
    }
    return next;
}

micros table_deadline(const struct table *table)
{
    micros play_time = earlier(next_expiry(table), timed_next_deadline(next_clocks(table)));
    return play_time != NEVER && table->paused_at == NEVER ? play_time + table->paused_for : NEVER;
}

static void expire(struct table *table, struct seat *seat)
{
    /* If both players of a match expire together, as after a restart, both have been absent. */
    struct game *game = game_of(seat);
    if (game->match && !record_is_over(&game->record) && has_expired(table, other_seat(seat))) {
        time_out(table, game);
        table_forget(table, other_seat(seat), ENDING_NONE);
    }
    table_forget(table, seat, ENDING_TIMEOUT);
}

void table_tick(struct table *table)
{
    if (table->paused_at != NEVER)
        return;
    micros now = table_play_time(table);
    micros heard = *table->heard_until - table->paused_for;
    for (int i = 0; i < TIMEOUTS_AT_A_TIME && timed_next_deadline(next_clocks(table)) <= heard; i++)
        time_out(table, OWNER_OF(timed_first(next_clocks(table)), struct match, clock)->game);
    for (int i = 0; i < EXPIRIES_AT_A_TIME && next_expiry(table) <= now; i++)
        expire(table, next_to_expire(table));
}
