/* How a player sets ships beside each other, beyond what the liking for positions explains. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_SPACING_H
#define PROTOCOL_STRATEGY_ADAPTIVE_SPACING_H

#include "protocol/strategy/adaptive/memory.h"

/* Works out the habits' spacing from their fleets. */
void spacing_fit(struct habits *habits);

#endif
