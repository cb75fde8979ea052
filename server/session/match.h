/* Two games whose opponents are each other's players. Each side has a whole game of its own, under
 * the usual rules; a match only carries shots across and keeps the clock. Once it is over, the two
 * games have nothing more to do with each other. */
#ifndef SERVER_SESSION_MATCH_H
#define SERVER_SESSION_MATCH_H

#include "server/session/session.h"

/* Whether the table has room for the games of these two; `second` may be NULL. */
bool match_check_room(const struct session *first, const struct session *second,
                      struct refusal *why);

/* Gives both a new game and answers both NEWs; or refuses, and changes nothing. */
bool match_start(struct session *sessions[2], const struct command_options *wishes[2],
                 struct refusal *why);

/* Makes two seated games each other's rivals, and starts their clock. */
void match_join(struct referee *referee, struct game *one, struct game *other);

/* Takes a checked shot. It is answered now if the rival has fired, and otherwise waits. */
void match_fire(struct session *session, int square);

/* The player of `game`, which is in a match that is still on, loses it. */
void match_concede(struct referee *referee, struct game *game, enum ending ending);

/* Ends the match of `game` against whoever owes a shot. */
void match_time_out(struct referee *referee, struct game *game);

/* The keys that STATUS has only in a match. */
void match_write_status(struct session *session);

/* Whole seconds, rounded up. The match must still be on. */
int match_time_left(const struct referee *referee, const struct game *game);

/* In play time. */
micros matches_deadline(const struct referee *referee);
void matches_tick(struct referee *referee);

#endif
