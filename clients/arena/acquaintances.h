/* What one process of @adaptive remembers of the opponents that it has met lately. */
#ifndef CLIENTS_ARENA_ACQUAINTANCES_H
#define CLIENTS_ARENA_ACQUAINTANCES_H

#include "protocol/base/base.h"
#include "protocol/strategy/strategy.h"

/* Blank for a label, or rules, that are new. They last until the next call. */
struct habits *acquaintance_habits(struct text label, const struct rules *rules);

#endif
