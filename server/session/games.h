/* The life of a game: added to the table, held by a session, let go, and forgotten. */
#ifndef SERVER_SESSION_GAMES_H
#define SERVER_SESSION_GAMES_H

#include "server/session/session.h"

void games_open(struct referee *referee);
void games_close(struct referee *referee);

/* Whether new games can be stored, and the table can take `extra` more if finished ones make way.
 */
bool games_check_room(const struct referee *referee, int extra, struct refusal *why);

/* Whether a new game would take the place of one that counts against the session's address. */
bool games_replaces_own(const struct session *session);

/* Whether the session's address may start another game. */
bool games_check_quota(const struct session *session, struct refusal *why);

bool games_draw_seed(struct referee *referee, struct game *draft, struct refusal *why);

/* Adds a copy of `draft` with a new id, which must then be adopted or forgotten. Takes over the
 * draft's parts, also when it refuses and returns NULL. */
struct game *games_create(struct referee *referee, struct game *draft, struct refusal *why);

/* Likewise for a game from the store, which has its id. No connection holds it. */
struct game *games_restore(struct referee *referee, struct game *draft, int64_t number);

/* Makes a new game the session's, and forgets the one that it had. */
void games_adopt(struct session *session, struct game *game);

/* Once for each new game, after all are adopted: forgets a finished one if the table is overfull.
 */
void games_make_way(struct referee *referee);

/* If the game is in a match that is still on, its player first loses that, by `ending`. */
void games_forget(struct referee *referee, struct game *game, enum ending ending);

/* The game has just ended, perhaps while no connection held it. */
void games_note_end(struct referee *referee, struct game *game);

/* NULL if `id`, in any letter case, is not that of a live game. */
struct game *games_find(const struct referee *referee, struct text id);

/* Likewise, but also finds one that is due to expire. */
struct game *games_find_any(const struct referee *referee, struct text id);

/* Takes `game` from whoever has it, and lets go of the one that the session had. */
void games_hold(struct session *session, struct game *game);

/* The session's game, if any, starts to age. */
void games_let_go(struct session *session);

/* In play time. */
micros games_next_expiry(const struct referee *referee);

/* Forgets expired games: few enough at a time that nobody notices the pause. */
void games_expire(struct referee *referee);

#endif
