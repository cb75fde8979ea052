/* Whose turn it is. Connections are read, run and answered in groups, and a busy one yields. Work
 * that does not fit into a turn of the loop waits in lanes, which share the time evenly. So a
 * crowd holds up only those who ask for the same thing, and at about the same cost. */
#ifndef SERVER_NET_TURNS_H
#define SERVER_NET_TURNS_H

#include "server/net/connection.h"

/* For the referee's transport. */
void turns_wake(void *server, struct session *session);
bool turns_has_left(struct session *session);
void turns_each_session(void *server, void (*visit)(void *argument, struct session *session),
                        void *argument);
void turns_add_address(struct session *session, struct buffer *out);

/* Reads from the client, and lines the connection up for a turn. May destroy it. */
void turns_receive(struct server *server, struct connection *connection);

/* Runs its commands now, as connection_run does; the replies go out with turns_settle. */
void turns_take(struct server *server, struct connection *connection, const struct lane *lane);

/* Gives each connection that has been read a turn, or a place in a lane, and sends the replies. */
void turns_serve(struct server *server);

/* Gives turns to those that wait in each lane, for a short while. */
void turns_serve_lanes(struct server *server);

/* Sends the replies of the turns that were taken. */
void turns_settle(struct server *server);

/* Stores what has changed, and then sends the replies that tell of it. */
void turns_commit(struct server *server);

#endif
