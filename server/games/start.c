#include "server/games/start.h"

#include "server/games/expiry.h"

/* Its connections count too, since each can hold on to a finished game. A wait in a room is counted
 * already as the game to come. */
static bool has_many(const struct player *player)
{
    const struct quota *quota = player->quota;
    uint32_t to_come = !player->waiter && !start_replaces_own(player);
    return quota && (quota->used[RESOURCE_GAMES] + to_come > QUOTA_FEW ||
                     quota->used[RESOURCE_CONNECTIONS] > QUOTA_FEW);
}

/* How much of a limit of the table their game may use. `partner` may be NULL. */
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
        if (table->seat_count + (size_t)i < max_games)
            continue;
        if (candidate == &table->finished)
            return false;
        candidate = candidate->next;
    }
    return true;
}

static bool draw_id(struct table *table, struct game_id *id)
{
    static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz"; /* no i, l, o or u */
    unsigned char bytes[ID_LENGTH];
    if (!entropy_take(&table->entropy, bytes, sizeof bytes))
        return false;
    for (int i = 0; i < ID_LENGTH; i++)
        id->text[i] = alphabet[bytes[i] % (sizeof alphabet - 1)];
    return true;
}

/* Draws an id and a seed for each seat. */
static struct game *new_game(struct table *table, const struct rules *rules,
                             const struct name *room, uint64_t *seeds)
{
    struct game *game = game_new(rules, room, table->prefix_size);
    for (int side = 0; game && side < game_seat_count(game); side++) {
        if (!entropy_take(&table->entropy, &seeds[side], sizeof seeds[side]) ||
            !draw_id(table, &game->seats[side].id)) {
            game_release(game);
            return NULL;
        }
    }
    return game;
}

static void face_computer(struct game *game, struct opponent *opponent, uint64_t seed)
{
    struct battleship *battleship = &game->record.battleship;
    battleship->boards[SECOND_SIDE].fleet = opponent_deploy(opponent, &battleship->rules, seed);
    battleship->practice = opponent->kind == OPPONENT_PRACTICE;
    game->opponent = opponent_share(opponent);
    /* A script's fleet can be learned, and the adaptive opponent's can be taught. */
    game->ranked &= opponent->kind != OPPONENT_SCRIPT && opponent->kind != OPPONENT_ADAPTIVE;
}

struct game *start_prepare_solo(struct table *table, const struct solo_request *request)
{
    uint64_t seeds[SIDE_COUNT] = {0};
    struct game *game = new_game(table, &request->rules->rules, NULL, seeds);
    if (!game)
        return NULL;
    uint64_t seed = request->seed ? *request->seed : seeds[FIRST_SIDE];
    game->seats[FIRST_SIDE].name = *request->name;
    game->ranked = request->ranked;
    game->spellings[FIRST_SIDE] = request->rules->spelling;
    record_seed(&game->record, seed, 0);
    if (request->opponent)
        face_computer(game, request->opponent, seed);
    return game;
}

struct game *start_prepare_match(struct table *table, const struct room_request *first,
                                 const struct room_request *second)
{
    uint64_t seeds[SIDE_COUNT] = {0};
    struct game *game = new_game(table, &first->rules.rules, &first->room, seeds);
    if (!game)
        return NULL;
    game->seats[FIRST_SIDE].name = first->name;
    game->seats[SECOND_SIDE].name = second->name;
    game->spellings[FIRST_SIDE] = first->rules.spelling;
    game->spellings[SECOND_SIDE] = second->rules.spelling;
    game->opponent = opponent_share(opponent_player());
    record_seed(&game->record, seeds[FIRST_SIDE], seeds[SECOND_SIDE]);
    game->record.battleship.simultaneous = true;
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
            expiry_forget(table, player->seat, ENDING_RESIGNED);
        game->seats[side].quota = quota_take(player->quota, RESOURCE_GAMES);
        table_hold(table, player, &game->seats[side]);
    }
    expiry_make_way(table, max_games, max_weight);
    table_announce(table, EVENT_STARTED, game, cause);
}
