/* The squares of a board of any size, and sets of them. A square's number is the same on every
 * board: its row times ROW_STRIDE, plus its column. */
#ifndef PROTOCOL_RULES_SQUARES_H
#define PROTOCOL_RULES_SQUARES_H

#include "protocol/rules/common.h"

#include <stdint.h>

enum { SMALLEST_SIDE = 5, LARGEST_SIDE = 26, MOST_SQUARES = LARGEST_SIDE * LARGEST_SIDE };
enum { ROW_STRIDE = 32, SQUARE_LIMIT = LARGEST_SIDE * ROW_STRIDE, NO_SQUARE = -1 };

/* For working with. What a game keeps is sized by its rules. */
struct squares {
    uint32_t rows[LARGEST_SIDE]; /* bit N is column N */
};

static inline int square_at(struct location location)
{
    return location.row * ROW_STRIDE + location.column;
}

static inline struct location square_location(int square)
{
    return (struct location){(int)((unsigned)square / ROW_STRIDE),
                             (int)((unsigned)square % ROW_STRIDE)};
}

static inline bool squares_has(const struct squares *set, int square)
{
    return set->rows[(unsigned)square / ROW_STRIDE] >> (unsigned)square % ROW_STRIDE & 1U;
}

static inline void squares_add(struct squares *set, int square)
{
    set->rows[(unsigned)square / ROW_STRIDE] |= UINT32_C(1) << (unsigned)square % ROW_STRIDE;
}

#endif
