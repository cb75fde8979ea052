/* The squares of a Battleship board, numbered row by row from 0, and sets of them. */
#ifndef PROTOCOL_RULES_SQUARES_H
#define PROTOCOL_RULES_SQUARES_H

#include "protocol/rules/common.h"

#include <stdint.h>

enum { BOARD_SIDE = 10, BOARD_SQUARES = BOARD_SIDE * BOARD_SIDE, NO_SQUARE = -1 };

struct squares {
    uint64_t words[2];
};

#define ALL_SQUARES ((struct squares){{UINT64_MAX, (UINT64_C(1) << (BOARD_SQUARES - 64)) - 1}})

static inline int square_at(struct location location)
{
    return location.row * BOARD_SIDE + location.column;
}

static inline struct location square_location(int square)
{
    return (struct location){(int)((unsigned)square / BOARD_SIDE),
                             (int)((unsigned)square % BOARD_SIDE)};
}

static inline bool squares_has(struct squares set, int square)
{
    return (square < 64 ? set.words[0] : set.words[1]) >> ((unsigned)square % 64) & 1U;
}

static inline void squares_add(struct squares *set, int square)
{
    set->words[square >= 64] |= UINT64_C(1) << ((unsigned)square % 64);
}

static inline struct squares squares_union(struct squares a, struct squares b)
{
    return (struct squares){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline struct squares squares_common(struct squares a, struct squares b)
{
    return (struct squares){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static inline struct squares squares_without(struct squares a, struct squares b)
{
    return (struct squares){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

static inline bool squares_are_none(struct squares set)
{
    return (set.words[0] | set.words[1]) == 0;
}

static inline int squares_count(struct squares set)
{
    return __builtin_popcountll(set.words[0]) + __builtin_popcountll(set.words[1]);
}

/* Removes the lowest square of a set that has one, and returns it. */
static inline int squares_pop(struct squares *set)
{
    int word = set->words[0] == 0;
    int bit = __builtin_ctzll(set->words[word]);
    set->words[word] &= set->words[word] - 1;
    return 64 * word + bit;
}

/* Each square's number lowered by `distance`, which is from 1 to 63. */
static inline struct squares squares_back(struct squares set, unsigned distance)
{
    return (struct squares){
        {set.words[0] >> distance | set.words[1] << (64 - distance), set.words[1] >> distance}};
}

static inline bool squares_meet(struct squares a, struct squares b)
{
    return ((a.words[0] & b.words[0]) | (a.words[1] & b.words[1])) != 0;
}

/* The squares `first` + N, for each bit N of `pattern`. */
static inline struct squares squares_from(int first, uint64_t pattern)
{
    unsigned shift = (unsigned)first % 64;
    uint64_t near = pattern << shift;
    uint64_t far = pattern >> 1U >> (63 - shift);
    return (struct squares){{first < 64 ? near : 0, first < 64 ? far : near}};
}

#endif
