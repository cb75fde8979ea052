/* A league's match as anyone may see it: the rounds that both players have been told, and the
 * fleets only once it is over. */
#ifndef SERVER_VIEWS_SPECTATOR_H
#define SERVER_VIEWS_SPECTATOR_H

#include "protocol/wire/reply.h"
#include "server/games/game.h"

void reply_watch(struct reply *reply, const struct game *game, uint64_t after);

#endif
