/* The protocol's words for the engine's values. The data file has them too. */
#ifndef PROTOCOL_WIRE_WORDS_H
#define PROTOCOL_WIRE_WORDS_H

#include "protocol/base/text.h"
#include "protocol/strategy/strategy.h"

/* NULL if there is none of that name. */
const struct strategy *strategy_find(struct text name);

#endif
