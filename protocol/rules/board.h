/* One fleet under fire. */
#ifndef PROTOCOL_RULES_BOARD_H
#define PROTOCOL_RULES_BOARD_H

#include "protocol/rules/fleet.h"

#include <stddef.h>

enum shot_result { SHOT_NONE, SHOT_MISS, SHOT_HIT, SHOT_SUNK };

struct shot {
    uint16_t square;
    uint8_t result; /* an enum shot_result; the rest means nothing for SHOT_NONE */
    int8_t ship;    /* that it struck, or NO_SHIP */
};

#define NO_SHOT ((struct shot){0, SHOT_NONE, NO_SHIP})

enum { BOARD_WORDS = (MOST_SQUARES + 63) / 64 };

struct board {
    uint64_t *fired; /* a bit for each square of the rules' board, in memory that its owner has */
    struct fleet fleet;
    uint16_t afloat; /* a set of ships */
    uint16_t intact; /* how many of the fleet's squares are */
    uint16_t shot_count;
    struct shot last;
};

static inline size_t board_words(const struct rules *rules)
{
    return ((size_t)rules_squares(rules) + 63) / 64;
}

/* With no ships and no shots. `words` has room for board_words, which are BOARD_WORDS at most. */
void board_start(struct board *board, const struct rules *rules, uint64_t *words);

static inline bool board_was_fired_at(const struct board *board, const struct rules *rules,
                                      int square)
{
    unsigned index = (unsigned)rules_index_of(rules, square);
    return board->fired[index / 64] >> index % 64 & 1U;
}

/* Sets `last`. A square that was fired at before counts as a miss, and harms nothing. */
void board_fire(struct board *board, const struct rules *rules, int square);

static inline bool board_is_beaten(const struct board *board)
{
    return board->intact == 0;
}

/* A shot, with no more than the rules tell of it. */
static inline struct shot shot_as_told(const struct rules *rules, struct shot shot)
{
    if (rules->tell == TELL_HIT && shot.result == SHOT_SUNK)
        shot.result = SHOT_HIT;
    if (shot.result != SHOT_SUNK && rules->tell != TELL_SHIP)
        shot.ship = NO_SHIP;
    return shot;
}

/* The ships that the shooter has not been told are sunk. */
static inline unsigned board_afloat_as_told(const struct board *board, const struct rules *rules)
{
    return rules->tell == TELL_HIT && !board_is_beaten(board) ? rules_all_ships(rules)
                                                              : board->afloat;
}

#endif
