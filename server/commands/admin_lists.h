/* ADMIN connections and ADMIN games. Neither shows an id, a key or a fleet. */
#ifndef SERVER_COMMANDS_ADMIN_LISTS_H
#define SERVER_COMMANDS_ADMIN_LISTS_H

#include "server/commands/session.h"

bool admin_list_connections(struct session *session, const struct command_options *options,
                            struct refusal *why);

/* Every running game that a connection holds, and every running match between two players. */
bool admin_list_games(struct session *session, const struct command_options *options,
                      struct refusal *why);

#endif
