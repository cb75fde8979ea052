/* FIRE, for either game. */
#ifndef SERVER_COMMANDS_FIRING_H
#define SERVER_COMMANDS_FIRING_H

#include "server/commands/session.h"

handler on_fire;

/* For a FIRE with several cells: ERR_SYNTAX unless the session has a game of salvos. */
bool fire_check_form(const struct session *session, const struct command *command,
                     struct refusal *why);

#define PLACE_FIRST "place all your ships first, as in PLACE carrier A1 down, or PLACE random"

#endif
