/* A handler for each verb. The command table in session.c has checked what each needs. */
#ifndef SERVER_SESSION_HANDLERS_H
#define SERVER_SESSION_HANDLERS_H

#include "server/session/kind.h"

#define PLACE_FIRST "place all five ships first, as in PLACE carrier A1 down, or PLACE random"

/* game_commands.c */
handler on_new, on_place, on_fire, on_status, on_resign, on_reveal, on_resume;

/* The player is about to get help, so a win will not count. */
bool give_up_score(struct session *session, struct refusal *why);

/* The reply to NEW, for the game that the session now has. */
void announce_new_game(struct session *session);

/* server_commands.c */
handler on_opponents, on_mode, on_info, on_quit;

/* hint.c */
handler on_hint;

/* scores.c */
handler on_scores, on_results;

/* help.c */
handler on_help;

#endif
