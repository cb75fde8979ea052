/* Works out the whole model from the clues. */
#ifndef PROTOCOL_STRATEGY_ODDS_H
#define PROTOCOL_STRATEGY_ODDS_H

#include "protocol/strategy/model.h"

/* Only open squares get a chance, and its two parts add up to CERTAIN at most. The work is about
 * model_least_work, and up to twice `effort` more. `prior` may be NULL. */
void model_work_out(struct model *model, const struct clues *clues, const struct prior *prior,
                    int effort);

int model_least_work(const struct rules *rules);

#endif
