/* What the data file has of each game, and the writing of what it lacks.
 *
 * A move is appended to `new_moves`. Any other change rewrites the game's row, with all its moves,
 * and so does having moves that are among the oldest in `new_moves`, which keeps that table short.
 */
#ifndef SERVER_STORE_SAVED_GAMES_H
#define SERVER_STORE_SAVED_GAMES_H

#include "protocol/base/buffer.h"
#include "server/games/table.h"
#include "server/store/archive.h"

/* It lies just before its game, as that game's prefix. */
struct saved_game {
    struct list in_changed;   /* while it is, it is a user of its game */
    struct list in_appending; /* while it has moves that are only in `new_moves` */
    int64_t appending_since;  /* the position of the first of those */
    int64_t number;
    uint32_t moves_saved; /* it may wrap */
    bool has_row;
    bool needs_row;
    bool needs_score; /* or a result */
    bool is_retired;
};

struct saved_games {
    struct list changed;   /* since the last commit that was confirmed */
    struct list appending; /* oldest first */
    int64_t last_number;
    int64_t position; /* the end of `new_moves` */
    int64_t trimmed;  /* and its start */
    struct buffer new_moves;
    struct archive archive;
};

static inline struct saved_game *saved_game_of(const struct game *game)
{
    return (struct saved_game *)(void *)game - 1;
}

static inline struct game *game_saved_as(const struct saved_game *saved)
{
    return (struct game *)(void *)(saved + 1);
}

void saved_games_open(struct saved_games *games);
void saved_games_close(struct saved_games *games);

/* Fills the table from the file. False if that is damaged, or memory is short. */
bool saved_games_load(struct saved_games *games, struct store *store, struct table *table);

/* Takes note of a game that is new. */
void saved_games_add(struct saved_games *games, struct game *game);

struct saved_game *saved_games_note_change(struct saved_games *games, struct game *game);

/* Stores all the changes, in one transaction. They stay on the list until the next. */
bool saved_games_write(struct saved_games *games, struct store *store);
void saved_games_clear_changes(struct saved_games *games);

#endif
