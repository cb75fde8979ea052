/* A game as a row of the table `games` or `archive`. */
#ifndef SERVER_STORE_GAME_ROWS_H
#define SERVER_STORE_GAME_ROWS_H

#include "server/games/game.h"
#include "server/store/internal.h"

/* What a row points to, besides its game. */
struct encoded {
    struct column moves;
    struct column boards[SIDE_COUNT];
    struct column script; /* or beliefs */
    char rules[2 * sizeof(struct rules_text)];
    char room[NAME_LIMIT + sizeof "/18446744073709551615"];
};

void game_row_fill(struct row *row, struct encoded *encoded, int64_t number,
                   const struct game *game);

/* From a query for GAME_COLUMNS. NULL if the row is damaged, or memory is short. */
struct game *game_row_read(sqlite3_stmt *row, size_t prefix_size);

#endif
