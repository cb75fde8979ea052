/* What the opponent `adaptive` has noticed, in a reply's words and in a person's. */
#ifndef PROTOCOL_WIRE_HABIT_WORDS_H
#define PROTOCOL_WIRE_HABIT_WORDS_H

#include "protocol/base/text.h"
#include "protocol/strategy/strategy.h"

#define ADAPTIVE_NAME "adaptive"
#define NO_HABIT_YET "Adaptive has no habit of yours to tell of yet."

const char *habit_name(enum observation_kind kind);

/* False if no habit has that name. */
bool habit_find(struct text name, enum observation_kind *kind);

struct habit_sentence {
    char text[96];
};

struct habit_sentence habit_sentence(const struct observation *observation);

#endif
