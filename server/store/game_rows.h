/* A game as a row of the table `games` or `archive`. */
#ifndef SERVER_STORE_GAME_ROWS_H
#define SERVER_STORE_GAME_ROWS_H

#include "server/games/game.h"
#include "server/store/sql.h"

#define GAME_COLUMNS                                                                               \
    "number, game, rules, opponent, script, room, ranked, called_off, at_fault, forgotten, "       \
    "moves, "                                                                                      \
    "rounds_lost, snapshot, first_id, first_name, first_seed, first_draws, first_fleet, "          \
    "second_id, second_name, second_seed, second_draws, second_fleet"
#define GAME_VALUES "(" GAME_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"

/* Runs a statement that ends in GAME_VALUES. */
bool game_row_write(struct store *store, sqlite3_stmt *insert, int64_t number,
                    const struct game *game);

/* Starts zeroed, but for `prefix_size`. Release `last_script` in the end. */
struct row_reader {
    size_t prefix_size;           /* for game_new */
    struct opponent *last_script; /* games that follow each other mostly share theirs */
};

/* From a query for GAME_COLUMNS. NULL if the row is damaged, or memory is short. */
struct game *game_row_read(struct row_reader *reader, sqlite3_stmt *row);

#endif
