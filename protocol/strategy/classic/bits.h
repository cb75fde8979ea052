/* The classic board in two words, on which the tuned strategies work. Its squares are numbered row
 * by row, from 0 to 99. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_BITS_H
#define PROTOCOL_STRATEGY_CLASSIC_BITS_H

#include "protocol/games/battleship/battleship.h"

#include <stdint.h>

enum { BOARD_SIDE = 10, BOARD_SQUARES = BOARD_SIDE * BOARD_SIDE };
enum {
    SHIP_COUNT = MINESWEEPER + 1,
    ALL_SHIPS = (1 << SHIP_COUNT) - 1,
    FLEET_SQUARES = 17,
    LONGEST_SHIP = 5
};

/* The distance to the next square of a ship. */
enum bit_step { RIGHT = 1, BELOW = BOARD_SIDE };

struct bits {
    uint64_t words[2];
};

#define ALL_BITS ((struct bits){{UINT64_MAX, (UINT64_C(1) << (BOARD_SQUARES - 64)) - 1}})

static inline int bit_at(struct location location)
{
    return location.row * BOARD_SIDE + location.column;
}

static inline struct location bit_location(int square)
{
    return (struct location){(int)((unsigned)square / BOARD_SIDE),
                             (int)((unsigned)square % BOARD_SIDE)};
}

static inline bool bits_has(struct bits set, int square)
{
    return (square < 64 ? set.words[0] : set.words[1]) >> ((unsigned)square % 64) & 1U;
}

static inline void bits_add(struct bits *set, int square)
{
    set->words[square >= 64] |= UINT64_C(1) << ((unsigned)square % 64);
}

static inline struct bits bits_union(struct bits a, struct bits b)
{
    return (struct bits){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline struct bits bits_common(struct bits a, struct bits b)
{
    return (struct bits){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static inline struct bits bits_without(struct bits a, struct bits b)
{
    return (struct bits){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

static inline bool bits_are_none(struct bits set)
{
    return (set.words[0] | set.words[1]) == 0;
}

static inline int bits_count(struct bits set)
{
    return __builtin_popcountll(set.words[0]) + __builtin_popcountll(set.words[1]);
}

/* Removes the lowest square of a set that has one, and returns it. */
static inline int bits_pop(struct bits *set)
{
    int word = set->words[0] == 0;
    int bit = __builtin_ctzll(set->words[word]);
    set->words[word] &= set->words[word] - 1;
    return 64 * word + bit;
}

/* Each square's number lowered by `distance`, which is from 1 to 63. */
static inline struct bits bits_back(struct bits set, unsigned distance)
{
    return (struct bits){
        {set.words[0] >> distance | set.words[1] << (64 - distance), set.words[1] >> distance}};
}

static inline bool bits_meet(struct bits a, struct bits b)
{
    return ((a.words[0] & b.words[0]) | (a.words[1] & b.words[1])) != 0;
}

/* The squares `first` + N, for each bit N of `pattern`. */
static inline struct bits bits_from(int first, uint64_t pattern)
{
    unsigned shift = (unsigned)first % 64;
    uint64_t near = pattern << shift;
    uint64_t far = pattern >> 1U >> (63 - shift);
    return (struct bits){{first < 64 ? near : 0, first < 64 ? far : near}};
}

static inline int classic_length(int ship)
{
    static const int lengths[SHIP_COUNT] = {5, 4, 3, 3, 2};
    return lengths[ship];
}

static inline struct bits ship_bits(int ship, int bow, enum bit_step step)
{
    uint64_t line = step == RIGHT ? 0x1F : 0x10040100401;
    return bits_from(bow,
                     line & ((UINT64_C(1) << (unsigned)(classic_length(ship) * (int)step)) - 1));
}

#endif
