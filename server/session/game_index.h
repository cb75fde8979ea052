/* Finds a game by its id. This is linear hashing: the table grows by one bucket at a time, so
 * there is never a pause to rehash all of it. */
#ifndef SERVER_SESSION_GAME_INDEX_H
#define SERVER_SESSION_GAME_INDEX_H

#include "server/session/game.h"

/* Starts zeroed. */
struct game_index {
    struct game **buckets; /* with room for 2 * round */
    size_t round;          /* a power of two: how many buckets this round of splits began with */
    size_t split;          /* how many of those have been split */
    size_t count;
};

/* False only if the index is still empty and there is no memory to start it. */
bool game_index_add(struct game_index *index, struct game *game);

void game_index_remove(struct game_index *index, const struct game *game);
struct game *game_index_find(const struct game_index *index, const struct game_id *id);

/* Frees the index and every game in it. */
void game_index_free(struct game_index *index);

#endif
