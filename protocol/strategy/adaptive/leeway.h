/* Where each ship could lie, taken alone, given the shots so far. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_LEEWAY_H
#define PROTOCOL_STRATEGY_ADAPTIVE_LEEWAY_H

#include "protocol/strategy/adaptive/extent.h"
#include "protocol/strategy/knowledge.h"

struct leeway {
    struct position_state {
        bool is_possible : 1;
        bool covers_focus : 1;
        uint8_t contact : 2; /* an enum contact: with the nearest hit that it does not cover */
        uint8_t hits;        /* how many it covers */
    } states[MOST_SHIPS][POSITIONS_OF_A_SHIP]; /* by number */
    int hit_count;
    int focus; /* the oldest hit that cannot be on a ship known to have sunk, or NO_SQUARE */
};

void leeway_from_shots(struct leeway *leeway, const struct knowledge *knowledge);

/* For a fleet that has been shown: each ship has one position. */
void leeway_from_fleet(struct leeway *leeway, const struct rules *rules, const struct fleet *fleet);

#endif
