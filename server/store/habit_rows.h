/* What `adaptive` remembers of each player with a name. The table is bounded. */
#ifndef SERVER_STORE_HABIT_ROWS_H
#define SERVER_STORE_HABIT_ROWS_H

#include "server/games/game.h"
#include "server/opponents/adaptive.h"
#include "server/store/sql.h"

/* Each kind of owner has a bound of its own, so that no crowd of guests pushes the others out. */
enum { RULES_A_PLAYER = 4, HABITS_OF_GUESTS = 10000, HABITS_OF_ACCOUNTS = 40000 };

/* Of a game against `adaptive`. */
static inline struct habits_owner habits_owner_of(const struct game *game)
{
    return (struct habits_owner){game->seats[FIRST_SIDE].name, game->opponent->owner};
}

/* Starts `habits` afresh if there are none, or they are damaged. */
bool habit_rows_find(struct store *store, struct habits_owner owner, const struct rules *rules,
                     struct habits *habits);

/* Whether the game's end teaches the store anything. */
static inline bool game_teaches_habits(const struct game *game)
{
    return game->opponent && game->opponent->kind == OPPONENT_ADAPTIVE &&
           game->seats[FIRST_SIDE].name.text[0] != '\0';
}

/* For such a game that has ended. With a data file, it belongs in a transaction. */
bool habit_rows_add_game(struct store *store, const struct game *game);

/* Under all rules, in a transaction of its own. */
bool habit_rows_forget(struct store *store, struct habits_owner owner);

#endif
