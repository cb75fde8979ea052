/* How long `gridfire send` waits for each reply of a pipeline. gridfire.sh has the same rule. */
#ifndef CLIENTS_COMMON_REPLY_LIMIT_H
#define CLIENTS_COMMON_REPLY_LIMIT_H

#include "clients/lib/gridfire.h"
#include "protocol/base/base.h"

/* Zeroed, it has the usual limits, no game and no commands. */
struct reply_limit {
    int chosen_seconds; /* The user's limit, which holds for every command; or 0. */
    bool is_in_match;
    bool is_human;       /* In that mode, a short form such as `again` may wait too. */
    struct buffer waits; /* For each command, a byte that says when it waits for a player. */
    size_t answered;     /* This many of those are done with. */
};

/* Tell it of each command that is queued, and of each OK or ERR that answers one. */
void reply_limit_add(struct reply_limit *limit, struct text command);
void reply_limit_answer(struct reply_limit *limit, const struct gridfire_reply *reply);

/* For gridfire_set_timeout: the time for the oldest unanswered command. If there is none, it is the
 * time for a command that waits for no player. */
int reply_limit_milliseconds(const struct reply_limit *limit);

void reply_limit_free(struct reply_limit *limit);

#endif
