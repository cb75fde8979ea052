/* What a bot plays against, and what it is told of that: the fleets of --fleets, and the label of a
 * series. */
#ifndef CLIENTS_ARENA_RIVAL_H
#define CLIENTS_ARENA_RIVAL_H

#include "clients/arena/tournament.h"

/* With --fleets: adds a game's fleet as CONFIG commands, a line each. False if the style has none
 * under the rules. */
bool rival_add_fleet(struct buffer *out, const struct tournament *tournament,
                     const struct fixture *fixture);

/* Adds an OK line of the referee as the side's bot is to see it, with --series or --fleets. */
void rival_add_reply(struct buffer *out, const struct tournament *tournament,
                     const struct fixture *fixture, int side, struct text line);

#endif
