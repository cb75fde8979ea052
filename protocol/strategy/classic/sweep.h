/* One imagined search for the ships that are still unfound: a run of shots that goes on, as if
 * each had missed, until no position is left. Its cost estimates the shots that it would waste. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_SWEEP_H
#define PROTOCOL_STRATEGY_CLASSIC_SWEEP_H

#include "protocol/strategy/classic/odds.h"

/* The padding lets the compiler search the keys in whole vectors. */
enum { LINES = 2 * BOARD_SIDE, RANK_BITS = 7, PADDED_SQUARES = 104 };

/* Where an unfound ship lies, if its positions are not equally likely: a chance from 0 to CERTAIN
 * for each length, each row and then each column, and each bow along that. */
struct classic_leaning {
    int32_t chances[LONGEST_SHIP + 1][LINES][BOARD_SIDE];
};

/* The unfound ships of one length. */
struct ship_group {
    int length;
    int ships;
    int32_t share;   /* CERTAIN / how many positions it had at the start */
    int32_t weight;  /* what each position adds to the appeal of its squares */
    int positions;   /* how many are left */
    int32_t unfound; /* their chances together */
    int32_t spread;  /* `weight` times how many positions it had at the start */
    const int32_t (*chances)[BOARD_SIDE]; /* NULL if each has `share` */
    uint16_t bows[LINES]; /* for each row and then each column, a bit where a position starts */
};

struct sweep {
    struct ship_group groups[SHIP_COUNT]; /* the longest first */
    int group_count;
    int ships;
    int32_t appeal[BOARD_SQUARES];
};

/* Which squares a sweep prefers: `unit` scales a square's appeal, and `rank` breaks ties. */
struct preference {
    int32_t unit[BOARD_SQUARES];
    uint8_t rank[BOARD_SQUARES]; /* all different, and below BOARD_SQUARES */
    uint8_t square_of_rank[BOARD_SQUARES];
};

/* For the ships that may be untouched, in `water`. `leaning` may be NULL. */
void sweep_start(struct sweep *sweep, const struct classic_odds *odds, struct bits water,
                 const struct classic_leaning *leaning);

static inline int32_t sweep_key(const struct sweep *sweep, const struct preference *preference,
                                int square)
{
    return sweep->appeal[square] * preference->unit[square] + preference->rank[square];
}

/* The cost, in 1/CERTAIN of a shot, of firing at `first` and then always at the square with the
 * highest key. Adds what it did to `work`. */
int32_t sweep_cost(const struct sweep *start, const struct preference *preference, int first,
                   int *work);

#endif
