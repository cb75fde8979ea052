/* LOGIN, and the players file. */
#ifndef SERVER_COMMANDS_LOGIN_H
#define SERVER_COMMANDS_LOGIN_H

#include "server/commands/login_names.h"

handler on_login;

/* Closes another session's connection, with ERR_KICKED. */
void login_kick(struct session *session, const char *sentence);

/* Reads --players. False, after a line in the log, if that is wrong: the old players then stay.
 * Sessions are closed that could not have got as far with the new ones. */
bool login_read_players(struct referee *referee);

#endif
