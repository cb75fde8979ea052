/* Keeps the store in step with the table of games, by listening to it. Changes gather, and are
 * committed together. Without a data file only scores and results are stored, and at once. */
#ifndef SERVER_STORE_SAVER_H
#define SERVER_STORE_SAVER_H

#include "server/store/league_rows.h"
#include "server/store/saved_games.h"

struct saver_settings {
    const char *path; /* or NULL */
    bool sync;
    bool takes_scores;
    size_t archive_limit;
};

struct saver {
    struct listener listener;
    struct saver_settings settings;
    struct store *store;
    struct saved_games games;
    bool has_new_scores; /* or results */
    bool is_failing;
    micros check_at; /* when the store is next due a call, changes or none */
};

/* Fills empty leagues, their table and the bars from the data file, if there is one, and listens to
 * it from then on. False, after a message on stderr, if the file cannot be used. Close it either
 * way, before the table. */
bool saver_open(struct saver *saver, const struct saver_settings *settings, struct leagues *leagues,
                struct accounts *accounts);
void saver_close(struct saver *saver);

/* Whether a reply about this game has to wait for the next commit. */
static inline bool saver_has_changes_to(const struct saver *saver, const struct game *game)
{
    return saver->settings.path && saved_game_of(game)->has_news;
}

/* True once all changes are stored. After a failure it tries again only when `check_at` is due. */
bool saver_commit(struct saver *saver, micros now);

/* After a transaction of the caller's own: whether a restart would find it. */
bool saver_confirm(struct saver *saver, micros now);

/* Whether to commit though no reply waits for it, so that the store looks after its file. */
bool saver_is_due_a_check(const struct saver *saver, micros now);

/* The place in the high scores that the game is about to take, or 0. Ask before EVENT_ENDED. */
int saver_rank_of(struct saver *saver, const struct game *game);

/* Looks among the retired games that only the store has. Leaves NULL in `*seat` if none has that
 * id; otherwise release its game. `*is_unsaved` tells whether it is yet to be committed. */
bool saver_find_retired(struct saver *saver, const struct game_id *id, struct seat **seat,
                        bool *is_unsaved);

#endif
