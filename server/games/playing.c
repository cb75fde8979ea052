/* Starts new games, if there is room for them, and takes the players' shots. */
#include "server/games/games.h"
#include "server/opponents/opponents.h"

/* Whether the player's address would have more than a few games. Its connections count too, since
 * each can hold on to a finished game. A wait in a room has been counted already as a game. */
static bool has_many(const struct player *player)
{
    const struct quota *quota = player->quota;
    uint32_t to_come = !player->waiter && !start_replaces_own(player);
    return quota && (quota->used[RESOURCE_GAMES] + to_come > QUOTA_FEW ||
                     quota->used[RESOURCE_CONNECTIONS] > QUOTA_FEW);
}

/* How much of one of the table's limits their game may use. `partner` may be NULL. */
static size_t share_of(size_t limit, const struct player *player, const struct player *partner)
{
    return has_many(player) && (!partner || has_many(partner)) ? quota_open_share(limit) : limit;
}

bool start_has_room(const struct table *table, const struct player *player,
                    const struct player *partner)
{
    size_t max_games = share_of(table->settings.max_games, player, partner);
    size_t max_weight = share_of(table->settings.max_weight, player, partner);
    if (table_is_heavier_than(table, max_weight) && list_is_empty(&table->finished))
        return false;
    int extra = !player->seat + (partner && !partner->seat);
    const struct list *candidate = table->finished.next;
    for (int i = 0; i < extra; i++) {
        if (table->census.seats + (size_t)i < max_games)
            continue;
        if (candidate == &table->finished)
            return false;
        candidate = candidate->next;
    }
    return true;
}

static bool draw_id(struct table *table, struct game_id *id)
{
    /* It has no i, l, o or u, which are easily misread. */
    static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";
    unsigned char bytes[ID_LENGTH];
    if (!entropy_take(&table->entropy, bytes, sizeof bytes))
        return false;
    for (int i = 0; i < ID_LENGTH; i++)
        id->text[i] = alphabet[bytes[i] % (sizeof alphabet - 1)];
    return true;
}

/* Gives each seat an id, and each side a seed unless `seed` has the first side's. */
static struct game *new_game(struct table *table, struct game_setup setup, const uint64_t *seed)
{
    size_t seat_count = setup.room ? SIDE_COUNT : 1;
    if (seed)
        setup.seeds[FIRST_SIDE] = *seed;
    else if (!entropy_take(&table->entropy, setup.seeds, seat_count * sizeof *setup.seeds))
        return NULL;
    setup.prefix_size = table->prefix_size;
    struct game *game = game_new(&setup);
    for (size_t side = 0; game && side < seat_count; side++) {
        if (!draw_id(table, &game->seats[side].id)) {
            game_release(game);
            return NULL;
        }
    }
    return game;
}

struct game *start_prepare_solo(struct table *table, const struct solo_request *request)
{
    struct game_setup setup = {&request->rules->rules, .opponent = request->opponent};
    struct game *game = new_game(table, setup, request->seed);
    if (!game)
        return NULL;
    game->seats[FIRST_SIDE].name = *request->name;
    game->spellings[FIRST_SIDE] = request->rules->spelling;
    game->ranked = request->ranked && (!game->opponent || opponent_gives_scores(game->opponent));
    if (game->opponent)
        opponent_set_up(game->opponent, &game->record);
    return game;
}

struct game *start_prepare_match(struct table *table, const struct room_request *first,
                                 const struct room_request *second)
{
    struct game *game =
        new_game(table, (struct game_setup){&first->rules.rules, .room = &first->room}, NULL);
    if (!game)
        return NULL;
    game->seats[FIRST_SIDE].name = first->name;
    game->seats[SECOND_SIDE].name = second->name;
    game->spellings[FIRST_SIDE] = first->rules.spelling;
    game->spellings[SECOND_SIDE] = second->rules.spelling;
    return game;
}

void start_game(struct table *table, struct game *game, struct player *const *players,
                struct player *cause)
{
    int count = game_seat_count(game);
    size_t max_games = share_of(table->settings.max_games, players[0], players[count - 1]);
    size_t max_weight = share_of(table->settings.max_weight, players[0], players[count - 1]);
    table_add(table, game);
    for (int side = 0; side < count; side++) {
        struct player *player = players[side];
        if (player->seat)
            table_forget(table, player->seat, ENDING_RESIGNED);
        game->seats[side].quota = quota_take(player->quota, RESOURCE_GAMES);
        table_hold(table, player, &game->seats[side]);
    }
    table_make_way(table, max_games, max_weight);
    table_announce(table, &(struct event){EVENT_STARTED, game, cause, NULL});
}

static inline void announce(struct table *table, enum event_kind kind, struct seat *seat)
{
    table_announce(table, &(struct event){kind, game_of(seat), seat->holder, NULL});
}

void table_fire(struct table *table, struct seat *seat, const int *squares, int count)
{
    struct game *game = game_of(seat);
    struct record *record = &game->record;
    uint64_t rounds = record->rounds;
    bool other_waited = game->match && record_waits(record, !seat->side);
    for (int i = 0; i < count; i++)
        record_fire(record, seat->side, squares[i]);
    if (record->rival == RIVAL_COMPUTER)
        opponent_answer(game->opponent, record);
    announce(table, EVENT_FIRED, seat);

    if (game->match) {
        /* The clock starts again only if this shot lets someone move. That can happen in the middle
         * of a round: a first shot fixes the shooter's side, so the other's can be judged. */
        bool answers_other = other_waited && !record_waits(record, !seat->side);
        if (record_waits(record, seat->side) && !answers_other)
            return;
        table_start_clock(table, game);
    }
    announce(table, game->match && record->rounds == rounds ? EVENT_EARLY_HIT : EVENT_ROUND, seat);
    if (record_is_over(record))
        table_end_game(table, game, seat->holder);
}

void table_unrank(struct table *table, struct seat *seat)
{
    game_of(seat)->ranked = false;
    announce(table, EVENT_UNRANKED, seat);
}
