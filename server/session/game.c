#include "server/session/game.h"

#include <stdlib.h>

struct seat *seat_new(const struct name *room, const struct name *enemy)
{
    struct seat *seat = malloc(sizeof *seat);
    if (!seat)
        return NULL;
    *seat = (struct seat){.room = *room, .enemy = *enemy, .pending = NO_SQUARE};
    list_init(&seat->clock.node);
    return seat;
}

void game_release_parts(struct game *game)
{
    opponent_release(game->opponent);
    quota_give_back(&game->quota, RESOURCE_GAMES);
    free(game->seat);
}

void game_free(struct game *game)
{
    game_release_parts(game);
    free(game);
}

const char *enemy_title(const struct game *game)
{
    if (!game->seat)
        return "the computer";
    return game->seat->enemy.text[0] != '\0' ? game->seat->enemy.text : "the other player";
}
