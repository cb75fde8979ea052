/* The protocol's words for the engine's values. The data file has them too, so that it does not
 * depend on the numbers of any enum. */
#ifndef PROTOCOL_WIRE_WORDS_H
#define PROTOCOL_WIRE_WORDS_H

#include "protocol/rules/record.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/reply.h"

extern const struct word kind_words[KIND_COUNT];
extern const struct word state_words[];
extern const struct word result_words[];
extern const struct word ending_words[ENDING_COUNT];         /* "" for ENDING_NONE */
extern const struct word outcome_words[ROBOT_OUTCOME_COUNT]; /* "" for ROBOT_NO_SHOT */

/* The place of `text` among `words`, in any letter case; `count` if it is none of them. */
int word_find(struct text text, const struct word *words, int count);

/* KIND_COUNT if there is no game of that name. */
static inline enum game_kind kind_find(struct text name)
{
    return (enum game_kind)word_find(name, kind_words, KIND_COUNT);
}

/* NULL if there is none of that name. */
const struct strategy *strategy_find(struct text name);

#endif
