/* Takes in the server's answers, each with the request that it belongs to. */
#ifndef CLIENTS_PLAY_REPLIES_H
#define CLIENTS_PLAY_REPLIES_H

#include "clients/play/client_state.h"

void client_take_row(struct client *client, enum request request, struct text row);

/* For the OK or ERR that ends a reply. It may send further requests. */
void client_take_reply(struct client *client, enum request request, struct text reply);

#endif
