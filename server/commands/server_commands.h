/* The commands that are about the server or the connection, and not about a game. */
#ifndef SERVER_COMMANDS_SERVER_COMMANDS_H
#define SERVER_COMMANDS_SERVER_COMMANDS_H

#include "server/commands/session.h"

handler on_opponents, on_mode, on_info, on_ping, on_quit;

#endif
