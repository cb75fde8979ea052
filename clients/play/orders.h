/* Words the player's commands. Whether one is allowed is for the server to say. */
#ifndef CLIENTS_PLAY_ORDERS_H
#define CLIENTS_PLAY_ORDERS_H

#include "clients/play/client_state.h"

/* A command given while reconnecting is sent afterwards. */
void order_game(struct client *client, enum play_kind kind);
void order_room(struct client *client);
void order_ship(struct client *client, int ship, struct cell bow, bool down);
void order_random_fleet(struct client *client);
void order_shot(struct client *client, struct cell cell);
void order_hint(struct client *client);

/* These two also work while another command waits. Leaving forgets the game, or the room. */
void order_resignation(struct client *client);
void order_leave(struct client *client);

#endif
