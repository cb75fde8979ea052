/* What kinds of position a player likes: near the rim, lying across, in one part of the board. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_TASTE_H
#define PROTOCOL_STRATEGY_ADAPTIVE_TASTE_H

#include "protocol/strategy/adaptive/memory.h"

/* A position's class in each feature, as a place in a taste's factors. */
struct position_classes {
    int of[TASTE_FEATURES];
};

struct position_classes position_classes_of(const struct rules *rules, int ship,
                                            struct position position);

static inline double taste_chance(const struct taste *taste, int ship,
                                  const struct position_classes *classes)
{
    double chance = taste->scales[ship];
    for (int feature = 0; feature < TASTE_FEATURES && !taste->is_flat; feature++)
        chance *= taste->factors[classes->of[feature]];
    return chance;
}

/* Works out the habits' tastes from their fleets. */
void tastes_fit(struct habits *habits);

#endif
