/* Cheap random numbers (SplitMix64), for work that needs many thousands. They are not one-way, so
 * each task seeds its own from a stream. */
#ifndef PROTOCOL_RULES_DICE_H
#define PROTOCOL_RULES_DICE_H

#include <stdint.h>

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

/* Uniform from 0 to `bound` - 1, where `bound` is positive; by Lemire's method. */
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
