/* What anyone may see of leagues: LEAGUES, STANDINGS, MATCHES and WATCH. */
#ifndef SERVER_COMMANDS_LEAGUE_COMMANDS_H
#define SERVER_COMMANDS_LEAGUE_COMMANDS_H

#include "server/commands/session.h"

handler on_leagues, on_standings, on_matches, on_watch;

#endif
