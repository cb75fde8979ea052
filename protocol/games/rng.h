/* Seeded random numbers, which are the same on every machine and in every release. */
#ifndef PROTOCOL_GAMES_RNG_H
#define PROTOCOL_GAMES_RNG_H

#include <stdint.h>

/* One seed gives several streams. Their numbers are part of the protocol. */
enum stream {
    STREAM_ROBOTS = 1,
    STREAM_ENEMY_FLEET = 2,
    STREAM_OWN_FLEET = 3,
    STREAM_ENEMY_SHOTS = 4,
    STREAM_HINTS = 5,
};

/* The n-th number of a stream is SipHash-2-4 of n, under the key (seed, stream). That is a one-way
 * function, so the numbers of one stream say nothing about the seed or about another stream. */
struct rng {
    uint64_t seed;
    uint32_t stream;
    uint32_t drawn;
};

static inline struct rng rng_start(uint64_t seed, enum stream stream)
{
    return (struct rng){seed, stream, 0};
}

/* SipHash-2-4 of an 8-byte message. All three arguments are little-endian words. */
uint64_t siphash(uint64_t key0, uint64_t key1, uint64_t message);

uint64_t rng_next(struct rng *rng);

/* A uniform number from 0 to `bound` - 1, where `bound` is positive. */
int rng_below(struct rng *rng, int bound);

/* Dice are a much cheaper generator (SplitMix64), for work that needs many thousands of numbers.
 * They are not one-way, so each task seeds its own dice from a stream. */
struct dice {
    uint64_t state;
};

static inline uint64_t dice_next(struct dice *dice)
{
    uint64_t number = dice->state += 0x9e3779b97f4a7c15U;
    number = (number ^ number >> 30U) * 0xbf58476d1ce4e5b9U;
    number = (number ^ number >> 27U) * 0x94d049bb133111ebU;
    return number ^ number >> 31U;
}

/* A uniform number from 0 to `bound` - 1, where `bound` is positive, by Lemire's method. */
static inline int dice_below(struct dice *dice, int bound)
{
    uint32_t range = (uint32_t)bound;
    uint64_t product = (dice_next(dice) >> 32U) * range;
    while ((uint32_t)product < range && (uint32_t)product < (0 - range) % range)
        product = (dice_next(dice) >> 32U) * range;
    return (int)(product >> 32U);
}

/* Moves `chosen` of the items, picked and ordered uniformly, to the front. */
static inline void dice_choose(struct dice *dice, int *items, int count, int chosen)
{
    for (int i = 0; i < chosen; i++) {
        int other = i + dice_below(dice, count - i);
        int item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

#endif
