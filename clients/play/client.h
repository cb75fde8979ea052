/* The player's side of the protocol, with no terminal in it. No call waits for the network.
 * This module keeps the connection going, and its header brings in the parts below it. */
#ifndef CLIENTS_PLAY_CLIENT_H
#define CLIENTS_PLAY_CLIENT_H

#include "clients/play/actions.h"
#include "clients/play/replies.h"
#include "clients/play/requests.h"

/* Starts on a client whose `link` is open, whose `connector` has the address, and whose game has
 * an id if one is to be resumed. */
void client_begin(struct client *client);

/* Reads what has come, and reconnects if need be. To be called several times a second. */
void client_serve(struct client *client);

void client_close(struct client *client);

#endif
