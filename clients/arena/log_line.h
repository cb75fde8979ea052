/* A match as a line of --log, and back. */
#ifndef CLIENTS_ARENA_LOG_LINE_H
#define CLIENTS_ARENA_LOG_LINE_H

#include "clients/arena/tournament.h"
#include "clients/common/json.h"

/* A new object of the keys that start each line of this tournament: `kind`, and a duel's `bots`. */
json_t *log_line_header(const struct tournament *tournament);

/* A new object. */
json_t *log_line_of(const struct tournament *tournament, const struct match *match);

/* Whether the line has all that `header` has. */
bool log_line_belongs(const json_t *line, json_t *header);

/* Puts a duel into the tournament as played, unless it is beyond --games. False, with nothing
 * changed, if the line is not a whole duel. */
bool log_line_restore(const json_t *line, struct tournament *tournament);

#endif
