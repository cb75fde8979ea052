/* What is remembered of a player. Outside this folder only `rules` is to be read. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_MEMORY_H
#define PROTOCOL_STRATEGY_ADAPTIVE_MEMORY_H

#include "protocol/rules/fleet.h"

enum { GAMES_REMEMBERED = 50 };

struct habits {
    struct rules rules;
    int32_t games;
    struct fleet fleets[GAMES_REMEMBERED]; /* the latest first */
};

#endif
