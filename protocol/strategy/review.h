/* Goes through one side's shots in a game of Battleship, and sets each beside the best that the
 * odds offered at that moment. It works a shot at a time, since the odds take a while. */
#ifndef PROTOCOL_STRATEGY_REVIEW_H
#define PROTOCOL_STRATEGY_REVIEW_H

#include "protocol/strategy/strategy.h"

enum { WORST_SHOTS = 3 };

struct reviewed_shot {
    struct shot shot; /* as told */
    int known;        /* how many shots had been answered when it was chosen */
    int32_t chance;   /* from 0 to CERTAIN */
    int32_t best_chance;
    int best_square;
};

/* It needs the record no more once it is started. It must not be copied. */
struct review {
    struct rules rules;
    struct fleet fleet; /* that was fired at */
    int count;
    int done;
    struct reviewed_shot shots[MOST_SQUARES];

    struct knowledge knowledge;
    struct board board;
    uint64_t words[BOARD_WORDS];
    struct odds odds;
};

/* Of the shots that are in the right order. */
void review_start(struct review *review, const struct record *record, int side);

/* Reviews the next shot, while `done` is below `count`. */
void review_step(struct review *review);

/* Sums of chances, in CERTAINs. */
struct review_summary {
    int hits;
    int64_t expected; /* of the shots that were taken */
    int64_t best;     /* of the best that were there */
    int worst_count;
    int worst[WORST_SHOTS]; /* the shots that gave up the most, if that was a percent or more */
};

struct review_summary review_summarize(const struct review *review);

/* The board as it was when a shot was chosen. `words` has room for BOARD_WORDS. */
void review_board_before(const struct review *review, int shot, struct board *board,
                         uint64_t *words);

#endif
