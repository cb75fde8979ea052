/* What a player who quits is told about going on. */
#ifndef CLIENTS_PLAY_RESUMING_H
#define CLIENTS_PLAY_RESUMING_H

#include "clients/play/client_state.h"

/* Prints the command that takes up an unfinished game, or a guest's finished one against
 * `adaptive`, and for how long it will. `opponents` is
 * the folder of --opponents, or NULL. */
void say_how_to_resume(const struct client *client, const char *opponents);

#endif
