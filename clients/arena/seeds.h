/* The games' seeds. All games of one number have the same. With --seed each follows from the one
 * before; without, each is drawn by itself, so that knowing one tells nothing of the others. */
#ifndef CLIENTS_ARENA_SEEDS_H
#define CLIENTS_ARENA_SEEDS_H

#include "clients/arena/tournament.h"

struct seeds {
    uint64_t *by_number; /* from 1 */
    bool *logged;        /* likewise */
};

/* From the system. It is below 2^53, so that JSON readers do not round it. */
uint64_t seed_draw(void);

struct seeds seeds_plan(const struct tournament *tournament);

/* Takes over the seed of a logged game within --games. False if its number must have another. */
bool seeds_adopt(struct seeds *seeds, const struct tournament *tournament,
                 const struct fixture *logged);

/* Gives each game that is still to be played its seed, and frees `seeds`. */
void seeds_deal(struct seeds *seeds, struct tournament *tournament);

/* For $GRIDFIRE_BOT_SEED: 31 bits of a one-way hash, which fit an int in any language. */
uint32_t seed_for_bot(const struct tournament *tournament, const struct fixture *fixture, int side);

#endif
