/* NEW and FIRE are answered when the games announce how they went, which for two players may be
 * during the other's command, or when a clock runs out. */
#ifndef SERVER_COMMANDS_ANSWERS_H
#define SERVER_COMMANDS_ANSWERS_H

#include "server/commands/session.h"

void answers_listen(struct referee *referee);

/* Sends what a session has been given outside its own turn, after `why` unless that is NULL. */
void answers_finish(struct session *session, const struct refusal *why);

/* If the session has been in a match whose other player is in play mode, tells that player. */
void answers_tell_other_player(const struct session *session, const char *news);

#endif
