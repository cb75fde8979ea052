#ifndef PROTOCOL_STRATEGY_WORDS_H
#define PROTOCOL_STRATEGY_WORDS_H
#include "protocol/strategy/adaptive/habits.h"
#include "protocol/strategy/review.h"
#include "protocol/strategy/strategy.h"

/* ---- Words (words.c) ---- */

/* Finds a strategy by its name, in any letter case, or returns NULL. */
const struct strategy *strategy_find(struct text name);

#define ADAPTIVE_NAME "adaptive"
#define NO_HABIT_YET "Adaptive has no habit of yours to tell of yet."

/* The word that a reply has for a kind of habit. habit_find is false if no habit has that word. */
const char *habit_name(enum observation_kind kind);
bool habit_find(struct text name, enum observation_kind *kind);

struct habit_sentence {
    char text[96];
};

/* What `adaptive` has noticed, as a sentence for people. */
struct habit_sentence habit_sentence(const struct observation *observation);

#endif
