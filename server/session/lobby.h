/* Where players wait for each other. A room is only a name: it holds whoever waits under it. */
#ifndef SERVER_SESSION_LOBBY_H
#define SERVER_SESSION_LOBBY_H

#include "server/session/session.h"

void lobby_open(struct lobby *lobby);

/* NEW with a room: starts a match with whoever has waited there longest, or begins to wait. */
bool lobby_enter(struct session *session, const struct command_options *options,
                 struct refusal *why);

/* Stops waiting, with no reply. Harmless for a session that is not in the lobby. */
void lobby_leave(struct session *session);

/* Answers the waiting NEW with ERR no-show. */
void lobby_give_up(struct session *session);

micros lobby_deadline(const struct referee *referee);
void lobby_tick(struct referee *referee);

#endif
