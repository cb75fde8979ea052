/* Finds a seat by its id. This is linear hashing: the table grows by one bucket at a time, so
 * there is never a pause to rehash all of it. */
#ifndef SERVER_GAMES_INDEX_H
#define SERVER_GAMES_INDEX_H

#include "server/games/game.h"

struct seat_index {
    struct seat **buckets; /* with room for 2 * round */
    size_t round;          /* a power of two: how many buckets this round of splits began with */
    size_t split;          /* how many of those have been split */
    size_t count;
};

/* False if memory is short. Close it either way. */
bool index_open(struct seat_index *index);

/* Releases the game of each seat in it. */
void index_close(struct seat_index *index);

/* A seat that is in the index is a user of its game. */
void index_add(struct seat_index *index, struct seat *seat);
void index_remove(struct seat_index *index, struct seat *seat);

/* Starts to fetch what index_remove will need. */
void index_prefetch(const struct seat_index *index, const struct seat *seat);

struct seat *index_find(const struct seat_index *index, const struct game_id *id);

#endif
