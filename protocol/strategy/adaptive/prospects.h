/* The chance of a ship on each square, from weights on positions. The ships that have been hit are
 * enumerated together; the untouched ones count as independent. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_PROSPECTS_H
#define PROTOCOL_STRATEGY_ADAPTIVE_PROSPECTS_H

#include "protocol/strategy/adaptive/beliefs.h"

struct prospects {
    double wounded[SQUARE_LIMIT]; /* that it holds a ship that has been hit before */
    double unfound[SQUARE_LIMIT]; /* that it holds one that has not */
    double untouched[MOST_SHIPS]; /* that this ship has not been hit */
    double clear[MOST_SHIPS];     /* the weight of its positions that cover no hit */
};

/* False if the hits can be explained in too many ways to go through, or in none. */
bool prospects_work_out(struct prospects *prospects, const struct knowledge *knowledge,
                        const struct leeway *leeway, const struct blended_beliefs *beliefs);

#endif
