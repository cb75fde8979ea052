/* The table `new_moves`, to which a commit appends the moves of all its games as one row. */
#ifndef SERVER_STORE_NEW_MOVES_H
#define SERVER_STORE_NEW_MOVES_H

#include "protocol/base/buffer.h"
#include "protocol/rules/record.h"
#include "server/store/sql.h"

/* Adds the moves of game `number` that follow its first `known`, which the record must still have.
 */
void new_moves_gather(struct buffer *row, int64_t number, const struct record *record,
                      uint64_t known);

/* Writes the gathered moves, if any, at `*position`, and moves that on by their count. */
bool new_moves_append(struct store *store, const struct buffer *row, int64_t *position);

/* Deletes the rows that were written before `position`. */
bool new_moves_trim(struct store *store, int64_t position);

/* The whole table, game by game. */
struct new_moves {
    struct new_move *moves;
    size_t count;
    size_t next;
    int64_t first_position; /* 0 and 1 for an empty table */
    int64_t end_position;
    int64_t last_game; /* the highest number that it mentions */
};

/* Free `moves` in the end, either way. */
bool new_moves_read(struct store *store, struct new_moves *table);

/* Makes the moves of game `number` that its record lacks. Numbers must rise from call to call.
 * False if they do not fit the record, or memory is short. */
bool new_moves_apply(struct new_moves *table, int64_t number, struct record *record);

#endif
