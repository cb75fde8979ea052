/* What `adaptive` has noticed of a player. */
#ifndef SERVER_VIEWS_HABITS_REPLY_H
#define SERVER_VIEWS_HABITS_REPLY_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/reply.h"

struct noticed {
    int games;
    int count;
    struct observation observations[2];
};

struct noticed noticed_in(const struct habits *habits);

/* A line or two for people. Nothing for NULL. */
void tell_noticed(struct reply *reply, const struct noticed *noticed);

void reply_habits(struct reply *reply, const struct noticed *noticed);

#endif
