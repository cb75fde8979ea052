/* High scores, and the results of matches. Both tables are bounded. */
#ifndef SERVER_STORE_SCORES_H
#define SERVER_STORE_SCORES_H

#include "protocol/wire/reply.h"
#include "server/games/game.h"
#include "server/store/store.h"

/* No more scores are kept than SCORES can list. */
enum { SCORES_KEPT = 1000, RESULTS_KEPT = 100000 };

/* With this many in all, a table for other rules than the presets' takes a guest's score only in
 * place of another. For accounts the bound is twice as high. */
enum { SCORES_IN_ALL = 100000 };

struct score_table {
    char name[sizeof(struct word) + sizeof(struct rules_text)];
};

/* The `game` of the scores under those rules. */
struct score_table score_table_of(const struct rules *rules);

struct score {
    const char *game;
    const char *name;
    uint64_t shots;
    const char *date; /* the store's to fill in */
};

/* An empty string stands for no name, or no winner. */
struct result {
    const char *room;
    const char *first;
    const char *second;
    const char *winner;
    uint64_t shots;
    const char *reason;
    const char *time; /* the store's to fill in */
};

/* The place that this win would take; 0 if it is not its name's best, or too poor for the table. */
int store_rank(struct store *store, const struct score *score);

bool store_add_score(struct store *store, const struct score *score);
bool store_add_result(struct store *store, const struct result *result);

/* For a finished game: its score; if it is a match, its result; or what it teaches `adaptive`. */
int scores_rank_game(struct store *store, const struct game *game);
bool scores_add_game(struct store *store, const struct game *game);

/* Best first, and newest first. An empty `room` stands for all. Whatever has been put in the
 * tables, each string is fit to be a value in a reply. */
bool store_list_scores(struct store *store, const char *game, int limit,
                       void (*visit)(void *context, const struct score *score), void *context);
bool store_list_results(struct store *store, const char *room, int limit,
                        void (*visit)(void *context, const struct result *result), void *context);

#endif
