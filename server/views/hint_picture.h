/* HINT for people: the chance of a ship in each cell, and the advice. */
#ifndef SERVER_VIEWS_HINT_PICTURE_H
#define SERVER_VIEWS_HINT_PICTURE_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/reply.h"

/* `choices` are the `count` squares of the hint. */
void hint_draw(struct reply *reply, const struct board *target, const struct knowledge *knowledge,
               const struct strategy *strategy, const int *choices, int count);

#endif
