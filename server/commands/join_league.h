/* NEW battleship league=NAME. */
#ifndef SERVER_COMMANDS_JOIN_LEAGUE_H
#define SERVER_COMMANDS_JOIN_LEAGUE_H

#include "server/commands/session.h"

/* The seat in which that name already plays in the league, or NULL. */
struct seat *league_seat_of(const struct session *session, const struct command_options *options);

/* Whether the name and the league allow it. `options` have the session's name. */
bool league_check_name(const struct session *session, const struct command_options *options,
                       struct refusal *why);

/* ERR_WRONG_RULES if the league has its rules, and they are others. */
bool league_check_rules(const struct session *session, const struct command_options *options,
                        struct refusal *why);

/* Goes on with a running match, in place of a new one. */
bool league_rejoin(struct session *session, struct seat *seat, struct refusal *why);

/* Waits to be paired. */
bool league_join(struct session *session, const struct command_options *options,
                 struct refusal *why);

/* Ends the wait of each player in a league that has been closed. */
void league_send_home(struct league *league);

/* Those who wait under other rules get ERR_WRONG_RULES. */
void league_fix_rules(struct league *league, const struct rules *rules);

#endif
