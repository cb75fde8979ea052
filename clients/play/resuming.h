/* What a player who quits in mid-game is told. */
#ifndef CLIENTS_PLAY_RESUMING_H
#define CLIENTS_PLAY_RESUMING_H

#include "clients/play/client_state.h"

/* Prints the command that takes up an unfinished game, and for how long it will. `opponents` is
 * the folder of --opponents, or NULL. */
void say_how_to_resume(const struct client *client, const char *opponents);

#endif
