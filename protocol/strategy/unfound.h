/* Where the ships that were never hit may lie. */
#ifndef PROTOCOL_STRATEGY_UNFOUND_H
#define PROTOCOL_STRATEGY_UNFOUND_H

#include "protocol/strategy/model.h"

/* Sets each group's `room`. */
void model_measure_room(struct model *model);

/* Adds to `unfound`. If `effort` allows, it reckons with the room that they take from each other.
 */
void model_place_unfound(struct model *model, int effort);

/* The most work that the two take with no effort at all. */
int unfound_least_work(const struct rules *rules);

#endif
