/* HINT for people: a map of where ships are likely. */
#ifndef SERVER_VIEWS_HINT_PICTURE_H
#define SERVER_VIEWS_HINT_PICTURE_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/reply.h"

void hint_draw(struct reply *reply, const struct board *target, const struct strategy *strategy,
               int choice);

#endif
