/* Packed habits, unpacked. That takes longer than a move, so the latest are kept. */
#ifndef SERVER_OPPONENTS_BELIEFS_H
#define SERVER_OPPONENTS_BELIEFS_H

#include "protocol/base/text.h"
#include "protocol/strategy/strategy.h"

/* Blank for no bytes, or damaged ones. They last until the next call. */
const struct habits *beliefs_unpacked(const struct rules *rules, struct text packed);

#endif
