/* Words the player's commands. Whether one is allowed is for the server to say. */
#ifndef CLIENTS_PLAY_ACTIONS_H
#define CLIENTS_PLAY_ACTIONS_H

#include "clients/play/client_state.h"

/* A command given while reconnecting is sent afterwards. */
void action_new_game(struct client *client, enum play_kind kind);
void action_join_room(struct client *client);
void action_join_league(struct client *client);
void action_place_ship(struct client *client, int ship, struct location bow, bool down);
void action_place_random(struct client *client);
void action_fire(struct client *client, struct location cell);
void action_fire_all(struct client *client, const struct aim *aim);
void action_hint(struct client *client);
void action_review(struct client *client);

/* These two also work while another command waits. Leaving forgets the game, or the room. */
void action_resign(struct client *client);
void action_leave(struct client *client);

#endif
