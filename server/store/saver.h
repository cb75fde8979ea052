/* Keeps the store in step with the table of games, by listening to it.
 *
 * Changes gather, and are committed together: each changed game's row is written once. A game that
 * nobody holds is then put to rest, which takes it out of memory until it is resumed or expires.
 * Without a data file only scores and results are stored, and at once. */
#ifndef SERVER_STORE_SAVER_H
#define SERVER_STORE_SAVER_H

#include "server/store/league_rows.h"
#include "server/store/remembered.h"
#include "server/store/resting.h"

struct saver_settings {
    const char *path; /* or NULL */
    bool sync;
    bool takes_scores;
    size_t archive_limit; /* these two may be NOT_GIVEN */
    size_t resting_limit;
    micros linger; /* how long a new game that has been left stays in the table */
};

/* It lies just before its game, as that game's prefix. */
struct saved_game {
    struct list
        in_changed;       /* which holds a reference, so the game is not freed before its commit */
    struct timed leaving; /* while it waits to be put to rest */
    int64_t number;
    bool has_row : 1;
    bool has_rested : 1;
    bool has_news : 1; /* replies about it wait for the commit */
    bool needs_row : 1;
    bool needs_waking : 1;
    bool needs_score : 1; /* or a result */
    bool is_retired : 1;
};

struct saver {
    struct listener listener;
    struct saver_settings settings;
    struct store *store;
    struct table *table;

    struct list changed; /* since the last commit that was confirmed */
    struct list leaving;
    struct resting resting;
    int64_t last_number;

    bool has_new_scores; /* or results */
    bool has_new_owners;
    bool has_written_owners;
    bool is_unconfirmed; /* a transaction of the caller's own */
    bool is_failing;
    micros check_at; /* when the store is next due a call, changes or none */
};

/* Fills empty leagues, their table and the accounts from the data file, if there is one, and
 * listens from then on. False, after a message on stderr, if the file cannot be used. Close it
 * either way, before the table. */
bool saver_open(struct saver *saver, const struct saver_settings *settings, struct leagues *leagues,
                struct accounts *accounts);
void saver_close(struct saver *saver);

static inline struct saved_game *saved_game_of(const struct game *game)
{
    return (struct saved_game *)(void *)game - 1;
}

/* Whether a reply about this game has to wait for the next commit. */
static inline bool saver_has_changes_to(const struct saver *saver, const struct game *game)
{
    return saver->settings.path && saved_game_of(game)->has_news;
}

/* True once all changes are stored. After a failure it tries again only when `check_at` is due. */
bool saver_commit(struct saver *saver, micros now);

/* Call it after a transaction of your own. True if the reply has to wait for the next commit, which
 * makes sure that a restart would find it. */
bool saver_note_transaction(struct saver *saver);

/* Call it when the accounts have been read from the players file. */
void saver_note_owners(struct saver *saver);

/* Whether to commit though no reply waits for it, so that the store looks after its file. */
bool saver_is_due_a_check(const struct saver *saver, micros now);

/* The place in the high scores that the game is about to take, or 0. Ask before EVENT_ENDED. */
int saver_rank_of(struct saver *saver, const struct game *game);

/* Brings the game of that id back into the table, if it is at rest and has not expired. False if it
 * cannot be read, or while commits fail. */
bool saver_wake(struct saver *saver, const struct game_id *id);

/* Looks among the games that only the store has: at rest, or in the archive. Leaves NULL in `*seat`
 * if none has that id; otherwise release its game. `*is_unsaved` tells whether it is yet to be
 * committed. */
bool saver_find(struct saver *saver, const struct game_id *id, struct seat **seat,
                bool *is_unsaved);

#endif
