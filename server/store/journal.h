/* The table `journal`, to which a commit appends the moves of all its games as one row. That is
 * mostly a single page to write. */
#ifndef SERVER_STORE_JOURNAL_H
#define SERVER_STORE_JOURNAL_H

#include "protocol/base/buffer.h"
#include "protocol/rules/record.h"
#include "server/store/sql.h"

/* What a commit appends. */
struct journal_entry {
    struct buffer moves;
    struct buffer rows; /* see row_changes.h */
    bool catches_up;    /* the commit makes every change that was put off before it */
};

/* Adds the moves of game `number` that follow its first `known`, which the record must still have.
 */
void journal_gather(struct buffer *moves, int64_t number, const struct record *record,
                    uint64_t known);

/* Writes the entry, unless it is empty, at `*position`, and moves that on. */
bool journal_append(struct store *store, const struct journal_entry *entry, int64_t *position);

/* Deletes the rows that were written before `position`. */
bool journal_trim(struct store *store, int64_t position);

/* The whole table, game by game. */
struct journal {
    struct journal_move *moves;
    size_t count;
    size_t next;
    int64_t first_position; /* 0 and 1 for an empty table */
    int64_t end_position;
    int64_t last_game; /* the highest number that it mentions */
};

/* Free `moves` in the end, either way. */
bool journal_read(struct store *store, struct journal *table);

/* Makes the moves of game `number` that its record lacks. Numbers must rise from call to call.
 * False if they do not fit the record, or memory is short. */
bool journal_apply(struct journal *table, int64_t number, struct record *record);

#endif
