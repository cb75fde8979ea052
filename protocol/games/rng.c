#include "protocol/games/rng.h"

static uint64_t rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline void sip_rounds(uint64_t v[4], int count)
{
    for (int i = 0; i < count; i++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

static inline void sip_absorb(uint64_t v[4], uint64_t block)
{
    v[3] ^= block;
    sip_rounds(v, 2);
    v[0] ^= block;
}

uint64_t siphash(uint64_t key0, uint64_t key1, uint64_t message)
{
    uint64_t v[4] = {key0 ^ 0x736f6d6570736575U, key1 ^ 0x646f72616e646f6dU,
                     key0 ^ 0x6c7967656e657261U, key1 ^ 0x7465646279746573U};
    sip_absorb(v, message);
    sip_absorb(v, (uint64_t)sizeof message << 56U);
    v[2] ^= 0xffU;
    sip_rounds(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

uint64_t rng_next(struct rng *rng)
{
    return siphash(rng->seed, rng->stream, rng->drawn++);
}

int rng_below(struct rng *rng, int bound)
{
    /* The lowest 2^64 mod bound numbers would make small results likelier. */
    uint64_t range = (uint64_t)bound;
    uint64_t unfair = (0 - range) % range;
    uint64_t number = rng_next(rng);
    while (number < unfair)
        number = rng_next(rng);
    return (int)(number % range);
}
