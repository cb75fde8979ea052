/* NEW and FIRE are answered when the games announce how they went, which for two players may be
 * during the other's command, or when a clock runs out. */
#ifndef SERVER_COMMANDS_ANSWERS_H
#define SERVER_COMMANDS_ANSWERS_H

#include "server/commands/session.h"

void answers_listen(struct referee *referee);

#endif
