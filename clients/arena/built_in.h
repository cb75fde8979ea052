/* @random, @hunter, @expert and @adaptive: the server's opponents, as bots that use the public
 * protocol. */
#ifndef CLIENTS_ARENA_BUILT_IN_H
#define CLIENTS_ARENA_BUILT_IN_H

#include "protocol/strategy/strategy.h"

/* The variable that tells every bot which game to ask for. */
#define GAME_VARIABLE "GRIDFIRE_GAME"

/* NULL unless `name` is '@' and a strategy. */
const struct strategy *built_in_find(const char *name);

/* Plays on stdin and stdout until the input closes, and returns an exit code. A game's id, if it
 * is a number, seeds its choices. Among robots, @random fires anywhere and the others sweep. The
 * rules are those that the reply to NEW ends with. */
int built_in_play(const struct strategy *strategy);

#endif
