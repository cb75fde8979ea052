/* RULES: a game's rules, for programs and for people. */
#ifndef SERVER_VIEWS_RULES_REPLY_H
#define SERVER_VIEWS_RULES_REPLY_H

#include "protocol/rules/rules.h"
#include "protocol/wire/reply.h"

void reply_rules(struct reply *reply, const struct rules *rules);

/* Just the sentences. */
void describe_rules(struct reply *reply, const struct rules *rules);

#endif
