/* How early a player searches each square. The fleet is hidden where that is late. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_HEAT_H
#define PROTOCOL_STRATEGY_ADAPTIVE_HEAT_H

#include "protocol/strategy/adaptive/memory.h"

/* As most shooters search: the rim last. */
void heat_start(struct habits *habits);

/* Takes what habits_learn does, before the game is counted. */
void heat_learn(struct habits *habits, const uint16_t *shots, int count, const struct fleet *own);

#endif
