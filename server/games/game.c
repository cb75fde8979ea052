#include "server/games/game.h"

#include <stdlib.h>

static bool add_match(struct game *game, const struct name *room)
{
    game->match = malloc(sizeof *game->match);
    if (!game->match)
        return false;
    *game->match = (struct match){.game = game, .room = *room};
    list_init(&game->match->clock.node);
    list_init(&game->match->in_league);
    list_init(&game->match->in_bucket);
    list_init(&game->match->spectators);
    return true;
}

struct game *game_new(const struct rules *rules, const struct name *room, size_t prefix_size)
{
    size_t seat_count = room ? SIDE_COUNT : 1;
    /* Not calloc, which passes by the allocator's quickest lists. */
    char *block = malloc(prefix_size + sizeof(struct game) + seat_count * sizeof(struct seat) +
                         record_memory_size(rules));
    if (!block)
        return NULL;
    memset(block, 0, prefix_size);
    struct game *game = (struct game *)(void *)(block + prefix_size);
    *game = (struct game){.users = 1, .prefix_size = (uint8_t)prefix_size};
    record_start(&game->record, rules, &game->seats[seat_count]);
    for (size_t side = 0; side < seat_count; side++) {
        game->seats[side] = (struct seat){.side = (uint8_t)side};
        list_init(&game->seats[side].in_queue);
    }
    if (!room || add_match(game, room))
        return game;
    free(block);
    return NULL;
}

void game_release(struct game *game)
{
    if (--game->users > 0)
        return;
    for (int side = 0; side < game_seat_count(game); side++)
        quota_give_back(&game->seats[side].quota, RESOURCE_GAMES);
    record_free(&game->record);
    opponent_release(game->opponent);
    free(game->match);
    free((char *)game - game->prefix_size);
}

size_t game_weight(const struct game *game)
{
    enum { OVERHEAD = 128 }; /* of the allocator and the index */
    const struct rules *rules = record_rules(&game->record);
    const struct opponent *opponent = game->opponent;
    /* The room for moves doubles as they come. */
    size_t moves = game->record.kind == KIND_ROBOTS ? MOVES_KEPT
                                                    : (size_t)rules_squares(rules) * SIDE_COUNT * 2;
    size_t weight = OVERHEAD + game->prefix_size + sizeof *game +
                    (size_t)game_seat_count(game) * sizeof *game->seats +
                    record_memory_size(rules) +
                    (moves < MOST_MOVES ? moves : MOST_MOVES) * sizeof(struct move);
    if (game->match)
        return weight + sizeof *game->match;
    if (opponent && (opponent->kind == OPPONENT_SCRIPT || opponent->kind == OPPONENT_ADAPTIVE))
        weight += sizeof *opponent + opponent->shot_count * sizeof *opponent->shots +
                  opponent->beliefs.length;
    return weight;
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
