/* Whose habits `adaptive` goes by, and who may hear of them: HABITS and FORGET.
 *
 * It plays against what the store has under the game's name, or without one, against what this
 * connection has shown. But anyone can take a name that has no key, so a session is told only of
 * its login's habits, or else of its own games. */
#ifndef SERVER_COMMANDS_REMEMBERING_H
#define SERVER_COMMANDS_REMEMBERING_H

#include "server/commands/session.h"

handler on_habits, on_forget;

/* For a new game of the session under `name`, which may be empty. Release it. NULL is a refusal. */
struct opponent *remembering_opponent(struct session *session, const struct name *name,
                                      const struct rules *rules, struct refusal *why);

/* Adds the session's game to the connection's habits, if it is a finished one against `adaptive`
 * that they lack. */
void remembering_note_end(struct session *session);

/* What people are told after such a game; NULL after any other. It points to `noticed`. */
const struct noticed *remembering_notice(struct session *session, struct noticed *noticed);

#endif
