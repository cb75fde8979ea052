/* REVIEW: a row for each shot, and for people the worst three and the luck. */
#ifndef SERVER_VIEWS_REVIEW_REPLY_H
#define SERVER_VIEWS_REVIEW_REPLY_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/reply.h"

void reply_review(struct reply *reply, const struct review *review);

#endif
