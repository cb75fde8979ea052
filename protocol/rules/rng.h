/* Seeded random numbers, the same on every machine and in every release.
 *
 * The n-th number of a stream is SipHash-2-4 of n, under the key (seed, stream). It is a keyed
 * one-way function, so the numbers of one stream say nothing of the seed or of another stream. */
#ifndef PROTOCOL_RULES_RNG_H
#define PROTOCOL_RULES_RNG_H

#include <stdint.h>

/* These values are part of the protocol. */
enum stream {
    STREAM_ROBOTS = 1,
    STREAM_ENEMY_FLEET = 2,
    STREAM_OWN_FLEET = 3,
    STREAM_ENEMY_SHOTS = 4,
    STREAM_HINTS = 5,
};

struct rng {
    uint64_t seed;
    uint32_t stream;
    uint32_t drawn;
};

static inline struct rng rng_start(uint64_t seed, enum stream stream)
{
    return (struct rng){seed, stream, 0};
}

/* SipHash-2-4 of an 8-byte message; all three are little-endian words. */
uint64_t siphash(uint64_t key0, uint64_t key1, uint64_t message);

uint64_t rng_next(struct rng *rng);

/* Uniform from 0 to `bound` - 1, where `bound` is positive. */
int rng_below(struct rng *rng, int bound);

#endif
