/* Commands that wait for a moment, or for a round of a match that they watch. They are answered
 * between the players' turns, a few at a time, so that a crowd of them holds nobody up. */
#ifndef SERVER_COMMANDS_DEFERRED_H
#define SERVER_COMMANDS_DEFERRED_H

#include "server/commands/session.h"

/* The session must have its extras. `answer` writes the reply, or defers it again. */
void defer_until(struct session *session, micros moment, deferred_answer *answer);
void defer_next_slice(struct session *session, deferred_answer *answer);
void defer_until_round(struct session *session, struct match *match, deferred_answer *answer);

/* Those that wait for a round of the match are answered next. */
void deferred_note_round(struct referee *referee, struct match *match);

void deferred_tick(struct referee *referee);

#endif
