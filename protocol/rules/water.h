/* The squares that are left for further ships, and the positions that those offer. */
#ifndef PROTOCOL_RULES_WATER_H
#define PROTOCOL_RULES_WATER_H

#include "protocol/rules/sketch.h"

/* Word N has the squares of row N in its low half, and those of column N in its high half. */
struct water {
    int touch;
    int side; /* the board's longer one, and so the number of words */
    uint64_t lines[LARGEST_SIDE];
};

/* The bows of one ship's positions, kept likewise, and numbered in that order. */
struct openings {
    int length;
    int side;
    int count;
    uint64_t lines[LARGEST_SIDE];
    int before[LARGEST_SIDE]; /* how many the earlier words have */
};

/* What the sketch's given ships leave. */
void water_start(struct water *water, const struct sketch *sketch);

/* Takes away a ship's squares, and those that are too near it. */
void water_take(struct water *water, uint64_t span);

/* Returns their count. */
int water_openings(const struct water *water, int length, struct openings *openings);

uint64_t opening_numbered(const struct openings *openings, int number);

/* How many of them come before a position that is taken. */
int openings_before(const struct openings *openings, uint64_t span);

/* False if the sketch's ships, from `first` on, need more area than there is. */
bool water_may_hold(const struct water *water, const struct sketch *sketch, int first);

/* How many steps `work` pays for, where each goes over all the words. */
static inline int water_steps(const struct water *water, int work)
{
    enum { OVERHEAD = 8 };
    return work / (water->side + OVERHEAD);
}

#endif
