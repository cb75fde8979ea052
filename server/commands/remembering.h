/* Whose habits `adaptive` goes by, and who may hear of them: HABITS and FORGET.
 *
 * A stored memory is an account's or a guest's. Anyone can type a guest's name, so a connection has
 * a guest's memory only if it began that, or has shown the id of one of its games. Games with no
 * name go by what this connection has shown. */
#ifndef SERVER_COMMANDS_REMEMBERING_H
#define SERVER_COMMANDS_REMEMBERING_H

#include "server/commands/session.h"

handler on_habits, on_forget;

/* For a new game of the session under `name`, which may be empty. Release it. NULL is a refusal. */
struct opponent *remembering_opponent(struct session *session, const struct name *name,
                                      const struct rules *rules, struct refusal *why);

/* Whether the seat's game goes by a guest's stored memory, which its id therefore opens. */
bool remembering_is_of_guest(const struct seat *seat);

/* The session has the seat's id, so from now on it has the guest's memory that the game went by. */
void remembering_take_up(struct session *session, const struct seat *seat);

/* Adds the session's game to the connection's habits, if it is a finished one against `adaptive`
 * that they lack. */
void remembering_note_end(struct session *session);

/* What people are told after such a game; NULL after any other. It points to `noticed`. */
const struct noticed *remembering_notice(struct session *session, struct noticed *noticed);

#endif
