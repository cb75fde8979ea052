/* The commands by which a session comes by a game. */
#ifndef SERVER_COMMANDS_NEW_GAME_H
#define SERVER_COMMANDS_NEW_GAME_H

#include "server/commands/session.h"

handler on_new, on_resume;

#endif
