/* A player's knowledge under the classic rules, in the form that the tuned strategies work on. */
#ifndef PROTOCOL_STRATEGY_CLASSIC_CHART_H
#define PROTOCOL_STRATEGY_CLASSIC_CHART_H

#include "protocol/strategy/classic/bits.h"
#include "protocol/strategy/knowledge.h"

struct chart_of_shots {
    struct bits fired;
    int hit_count;
    struct classic_hit {
        int square;
        int sank;          /* the ship, or NO_SHIP */
    } hits[FLEET_SQUARES]; /* in the order fired */
};

struct chart_of_shots chart_of(const struct knowledge *knowledge);

static inline struct bits chart_unknown(const struct chart_of_shots *chart)
{
    return bits_without(ALL_BITS, chart->fired);
}

#endif
