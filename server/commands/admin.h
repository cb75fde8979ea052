/* ADMIN: the organiser's commands. */
#ifndef SERVER_COMMANDS_ADMIN_H
#define SERVER_COMMANDS_ADMIN_H

#include "server/commands/session.h"

handler on_admin;

#endif
