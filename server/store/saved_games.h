/* What the data file has of each game, and the writing of what it lacks.
 *
 * A move is appended to the journal. Any other change rewrites the game's row, with all its moves,
 * and so does having moves that are among the oldest in the journal, which keeps that table short.
 */
#ifndef SERVER_STORE_SAVED_GAMES_H
#define SERVER_STORE_SAVED_GAMES_H

#include "server/games/table.h"
#include "server/store/archive.h"
#include "server/store/journal.h"

enum { PUT_OFF_LIMIT = 256 };

/* It lies just before its game, as that game's prefix. */
struct saved_game {
    struct list in_changed;   /* while it is, it is a user of its game */
    struct list in_appending; /* while it has moves that are only in the journal */
    int64_t appending_since;  /* the position of the first of those */
    int64_t number;
    uint32_t moves_saved; /* it may wrap */
    bool is_put_off : 1;  /* its row is only in the journal; while so, it is a user of its game */
    bool has_news : 1;    /* it is among the changed for more than our own housekeeping */
    bool needs_row : 1;
    bool needs_score : 1; /* or a result */
    bool is_retired : 1;
};

struct saved_games {
    struct list changed;   /* since the last commit that was confirmed */
    struct list appending; /* oldest first */
    int64_t last_number;
    int64_t position; /* the end of the journal */
    int64_t trimmed;  /* and its start */
    struct journal_entry entry;
    bool is_putting_off; /* in this commit */
    struct saved_game *put_off[PUT_OFF_LIMIT];
    size_t put_off_count;
    int64_t put_off_since; /* the position of the first */
    micros rows_due_at;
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

/* For a game that has been read from the file. */
struct saved_game *saved_games_take_in(struct game *game, int64_t number);

/* Takes note of a game that is new. */
void saved_games_add(struct saved_games *games, struct game *game);

struct saved_game *saved_games_note_change(struct saved_games *games, struct game *game);

/* Stores all the changes, in one transaction. They stay on the list until the next. */
bool saved_games_write(struct saved_games *games, struct store *store, micros now);
void saved_games_clear_changes(struct saved_games *games);

/* Among the games whose rows are not up to date. NULL if none has that id. */
struct seat *saved_games_find(const struct saved_games *games, const struct game_id *id);

#endif
