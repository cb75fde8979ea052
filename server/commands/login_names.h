/* Which names a session may use. */
#ifndef SERVER_COMMANDS_LOGIN_NAMES_H
#define SERVER_COMMANDS_LOGIN_NAMES_H

#include "server/commands/session.h"

/* Empty unless the session has logged in. */
const struct name *login_of(const struct session *session);

bool login_is_admin(const struct session *session);

/* Whether the session may have a game under that name, which may be empty. */
bool login_allows(const struct session *session, const struct name *name, struct refusal *why);

/* The name of the session's wait or running game, or else its login; it may be empty. */
const struct name *login_name_in_use(const struct session *session);

#endif
