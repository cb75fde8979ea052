/* Games in the store. */
#ifndef SERVER_STORE_GAME_ROWS_H
#define SERVER_STORE_GAME_ROWS_H

#include "protocol/base/text.h"
#include "protocol/rules/battleship.h"
#include "protocol/rules/robots.h"
#include "server/store/store.h"

/* All that it takes to go on with a game. It only points to what it is made from. */
struct game_row {
    int64_t number;
    struct text id;
    struct rng rng;
    struct text player;
    bool ranked;
    const struct robot_world *robots;    /* one of these two */
    const struct battleship *battleship; /* is NULL */
    struct text opponent;
    bool scripted;
    struct text script; /* squares */
    struct text room;   /* the rest is for a game in a room */
    struct text enemy;
    struct text rival; /* an id, while the match is on */
    bool is_first;
    int pending;
};

bool store_save_game(struct store *store, const struct game_row *row);
bool store_delete_game(struct store *store, int64_t number);

/* Calls `take` for each game, oldest first. False if one is damaged, or `take` refuses it. */
bool store_load_games(struct store *store, bool (*take)(void *context, const struct game_row *row),
                      void *context);

#endif
