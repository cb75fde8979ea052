/* Where the ships that were hit may lie. */
#ifndef PROTOCOL_STRATEGY_WOUNDED_H
#define PROTOCOL_STRATEGY_WOUNDED_H

#include "protocol/strategy/model.h"

/* Adds to `wounded` and `shaded`, and takes from each group's `unfound`. It lists every arrangement
 * that explains the wounds; if that is more work than `effort`, it judges each wound alone. */
void model_place_wounded(struct model *model, int effort);

#endif
