/* What plainly follows from a player's knowledge, with no counting. */
#ifndef PROTOCOL_STRATEGY_CLUES_H
#define PROTOCOL_STRATEGY_CLUES_H

#include "protocol/strategy/knowledge.h"
#include "protocol/strategy/sets.h"

/* Where on one line a ship's bow can be: nowhere, if `first` is past `last`. */
struct bows {
    int line, first, last;
};

struct clues {
    const struct rules *rules;
    struct squares open;   /* not fired at, and not too near a ship to hold another */
    struct squares wounds; /* the hits, but for those of ships that are settled */
    struct squares spent;  /* the hits that are surely of sunk ships, settled or not */
    /* Sets of ships: */
    unsigned afloat;  /* not told to be sunk */
    unsigned settled; /* sunk, on squares that are known */
    unsigned traced;  /* not settled, but sunk or named by a hit, so that it has `bows` */
    struct bows bows[MOST_SHIPS][AXES];
};

/* It points into `knowledge`, which need not be consistent. */
void clues_gather(struct clues *clues, const struct knowledge *knowledge);

/* The shortest of `ships`, passing over those of one square while there are others; or 1. */
int length_to_search_for(const struct rules *rules, unsigned ships);

#endif
