/* The chance of a ship on each square, under any rules. It has two halves, which work on the same
 * struct: wounded.c for the ships that were hit, and then unfound.c for the rest. */
#ifndef PROTOCOL_STRATEGY_MODEL_H
#define PROTOCOL_STRATEGY_MODEL_H

#include "protocol/strategy/clues.h"
#include "protocol/strategy/prior.h"

/* A set of squares by rows and again by columns. Line N is at N + 1, between two empty ones. */
struct lines {
    uint32_t on[AXES][LARGEST_SIDE + 2];
};

/* A ship's position, by its line. */
struct berth {
    uint8_t axis, line, start, length;
};

/* The ships of one length that are neither sunk nor named by a hit. */
struct group {
    int length;
    int ships;
    uint32_t room;   /* the weight of all the positions that one could have and be untouched */
    int32_t unfound; /* how many are expected to be untouched, times CERTAIN */
};

struct model {
    const struct clues *clues;
    const struct prior *prior;
    struct lines open, wounds;
    struct lines clear; /* where an untouched ship can lie */
    int group_count;
    struct group groups[MOST_SHIPS]; /* the longest first */
    int work;                        /* so far; a unit is about a nanosecond */
    /* Chances, for each square: */
    int32_t wounded[SQUARE_LIMIT]; /* of a ship that was hit */
    int32_t shaded[SQUARE_LIMIT];  /* that such a ship leaves no room for another there */
    int32_t unfound[SQUARE_LIMIT]; /* of an untouched ship */
};

static inline int berth_square(struct berth berth, int index)
{
    return axis_square(berth.axis, berth.line, berth.start + index);
}

static inline uint32_t berth_weight(const struct model *model, struct berth berth)
{
    return prior_weight(model->prior, model->clues->rules, berth.length,
                        position_at(berth_square(berth, 0), (enum heading)axis_step(berth.axis)));
}

#endif
