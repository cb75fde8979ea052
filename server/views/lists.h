/* The rows of SCORES and RESULTS. Each is false if the store cannot be read, and has then written
 * nothing. */
#ifndef SERVER_VIEWS_LISTS_H
#define SERVER_VIEWS_LISTS_H

#include "protocol/rules/record.h"
#include "protocol/wire/reply.h"
#include "server/store/scores.h"

bool reply_scores(struct reply *reply, struct store *store, const struct rules *rules, int limit);

/* An empty `room` stands for all. */
bool reply_results(struct reply *reply, struct store *store, const char *room, int limit);

#endif
