/* LOGIN, and which names a session may use. */
#ifndef SERVER_COMMANDS_LOGIN_H
#define SERVER_COMMANDS_LOGIN_H

#include "server/commands/session.h"

handler on_login;

/* Empty unless the session has logged in. */
const struct name *login_of(const struct session *session);

/* Whether the session may have a game under that name, which may be empty. */
bool login_allows(const struct session *session, const struct name *name, struct refusal *why);

/* The name of the session's wait or running game, or else its login; it may be empty. */
const struct name *login_name_in_use(const struct session *session);

/* Closes another session's connection, with ERR_KICKED. */
void login_kick(struct session *session, const char *sentence);

/* Reads --players. False, after a line in the log, if that is wrong: the old players then stay.
 * Sessions are closed that could not have got as far with the new ones. */
bool login_read_players(struct referee *referee);

#endif
