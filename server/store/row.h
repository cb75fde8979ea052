/* The values of a row of `games` or `archive`. */
#ifndef SERVER_STORE_ROW_H
#define SERVER_STORE_ROW_H

#include "server/store/sql.h"

#define GAME_COLUMNS                                                                               \
    "number, game, rules, opponent, script, room, ranked, called_off, at_fault, forgotten, "       \
    "moves, "                                                                                      \
    "rounds_lost, snapshot, first_id, first_name, first_seed, first_draws, first_fleet, "          \
    "second_id, second_name, second_seed, second_draws, second_fleet"
#define GAME_VALUES "(" GAME_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"

// clang-format off
enum {
    NUMBER, GAME, RULES, OPPONENT, SCRIPT, ROOM, RANKED, CALLED_OFF, AT_FAULT, FORGOTTEN, MOVES,
    ROUNDS_LOST, SNAPSHOT, FIRST_SEAT
};
enum { ID, NAME, SEED, DRAWS, FLEET, SEAT_COLUMNS };
// clang-format on

enum { COLUMN_COUNT = FIRST_SEAT + 2 * SEAT_COLUMNS };

static inline int of_seat(int side, int column)
{
    return FIRST_SEAT + side * SEAT_COLUMNS + column;
}

/* Files of versions 2 to 4 have these numbers. */
enum value_type { VALUE_NULL, VALUE_NUMBER, VALUE_TEXT, VALUE_BLOB };

/* It only points to its bytes. Zeroed, it is all NULL. */
struct row {
    struct value {
        enum value_type type;
        union {
            int64_t number;
            struct text bytes;
        };
    } values[COLUMN_COUNT];
};

/* Runs a statement whose parameters are numbered as GAME_COLUMNS, as those of GAME_VALUES are. */
bool row_write(struct store *store, sqlite3_stmt *change, const struct row *row);

#endif
