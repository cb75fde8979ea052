/* The commands that look back: at a game's moves, and at the scores and results of all. */
#ifndef SERVER_COMMANDS_RECORDS_H
#define SERVER_COMMANDS_RECORDS_H

#include "server/commands/session.h"

handler on_history, on_export, on_scores, on_results;

/* By its id, among live games and in the archive. Release the seat's game. */
bool records_find_seat(struct session *session, struct text word, struct seat **seat,
                       struct refusal *why);

#endif
