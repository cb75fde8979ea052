/* A game as a line of --log, and back. */
#ifndef CLIENTS_ARENA_LOG_LINE_H
#define CLIENTS_ARENA_LOG_LINE_H

#include "clients/arena/tournament.h"
#include "clients/common/json.h"

/* A new object of the keys that start each line of this tournament: `kind`, and a duel's `bots`. */
json_t *log_line_header(const struct tournament *tournament);

/* Sets `rules`, `series` and `fleets`, for those options that were given. */
void log_line_name_options(json_t *object, const struct tournament *tournament);

/* A new object. */
json_t *log_line_of(const struct tournament *tournament, const struct fixture *fixture);

/* What a line is to this run. */
enum line_fit {
    LINE_FOREIGN,  /* it is of another kind of run, or of a duel of other bots */
    LINE_DAMAGED,  /* it is not a whole game */
    LINE_STRANGER, /* it has other rules, or is a solo game of another bot, game or release */
    LINE_OUTDATED, /* a bot's program, or a limit that mattered, has changed since */
    LINE_CURRENT,
    LINE_MOVED, /* likewise, but its bot has another `index` now */
};

/* From LINE_OUTDATED on, `fixture` is the game, with this run's indexes. Free it in any case. */
enum line_fit log_line_read(const json_t *line, const struct tournament *tournament,
                            struct fixture *fixture);

#endif
