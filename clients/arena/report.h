/* The parts that the reports of solo runs and of duels share. */
#ifndef CLIENTS_ARENA_REPORT_H
#define CLIENTS_ARENA_REPORT_H

#include "clients/arena/tournament.h"
#include "clients/common/json.h"

/* Each bot's first failures, for people. */
void report_failures(struct buffer *out, const struct tournament *tournament);

/* New objects, for the caller to add its own keys to. */
json_t *report_tournament_json(const struct tournament *tournament);
json_t *report_bot_json(const struct tournament *tournament, int bot);

/* A new array of what `describe` makes of each pair of bots, with their indexes before it. */
json_t *report_pairs_json(const struct tournament *tournament,
                          json_t *(*describe)(const struct tournament *, int first, int second));

#endif
