/* The commands for the session's game. The command table has checked that they have a use in it. */
#ifndef SERVER_COMMANDS_PLAYING_H
#define SERVER_COMMANDS_PLAYING_H

#include "server/commands/session.h"

handler on_place, on_rules, on_hint, on_status, on_resign, on_reveal;

#endif
