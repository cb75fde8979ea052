/* Weighs the theories of a player against what is known of one fleet, and blends them. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_BELIEFS_H
#define PROTOCOL_STRATEGY_ADAPTIVE_BELIEFS_H

#include "protocol/strategy/adaptive/leeway.h"
#include "protocol/strategy/adaptive/memory.h"

struct blended_beliefs {
    /* By ship and number. A fleet is about as likely as the product of its positions' weights. */
    float weights[MOST_SHIPS][POSITIONS_OF_A_SHIP];
    float
        recalled[SQUARE_LIMIT]; /* the chance of a ship there in a fleet that is wholly recalled */
    double recall;              /* the chance that the fleet is such a one */
    double novelty;             /* that it comes from a theory that is not the same as uniform */
};

void beliefs_blend(struct blended_beliefs *beliefs, const struct habits *habits,
                   const struct leeway *leeway);

/* Moves the shares and the trust towards the theories that foresaw a fleet, which is not yet among
 * those remembered. */
void beliefs_revise(struct habits *habits, const struct fleet *fleet);

#endif
