/* STATS: the server's counters, for whoever watches it. */
#ifndef SERVER_COMMANDS_STATS_H
#define SERVER_COMMANDS_STATS_H

#include "server/commands/session.h"

handler on_stats;

#endif
