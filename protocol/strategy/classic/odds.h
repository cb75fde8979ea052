/* How likely each square is to hold a ship, if every legal fleet was equally likely at the start.
 *
 * The ships that have been hit are enumerated together, exactly. For each such arrangement, the
 * untouched ships are counted as if they could not get in each other's way. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_ODDS_H
#define PROTOCOL_STRATEGY_CLASSIC_ODDS_H

#include "protocol/strategy/classic/chart.h"

/* Chances go from 0 to CERTAIN. */
struct classic_odds {
    int32_t wounded[BOARD_SQUARES]; /* that a new square holds a ship that has been hit before */
    int32_t unfound[BOARD_SQUARES]; /* that it holds one that has not */
    int32_t untouched[SHIP_COUNT];  /* that this ship has not been hit */
    bool chasing;                   /* some ship may be hit and still afloat */
};

void classic_odds_work_out(const struct chart_of_shots *chart, struct classic_odds *odds);

/* The bows of the positions that lie wholly within `water`. */
struct bits bows_within(struct bits water, int length, enum bit_step heading);

#endif
