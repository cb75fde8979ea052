/* Sends lines to the server, and notes what each reply will be the answer to. */
#ifndef CLIENTS_PLAY_REQUESTS_H
#define CLIENTS_PLAY_REQUESTS_H

#include "clients/play/client_state.h"

/* Does nothing while there is no connection, or while ASKED_LIMIT requests are unanswered. */
void client_ask(struct client *client, enum request request, const char *line);

/* Sends the player's config file, and lists it as an opponent. For the start of a connection. */
void client_send_config(struct client *client);

/* Reads a high-score table afresh: that of the game's rules, or else of the chosen ones. */
void client_ask_scores(struct client *client, enum play_kind kind);

/* Reads the standings afresh, if a league has been chosen. */
void client_ask_standings(struct client *client);

/* Sends the player's command, if there is one and the client is attached, and any STATUS it needs.
 */
void client_send_action(struct client *client);

/* Closes the connection, forgets its requests, and sets the time to connect again. */
void client_reconnect_later(struct client *client);

#endif
