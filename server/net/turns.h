/* Whose turn it is: connections are read, run and answered in groups, and a busy one yields. */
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

/* Runs its commands now; the replies go out with turns_settle. */
void turns_take(struct server *server, struct connection *connection);

/* Gives a turn to each connection that has been read, and sends the replies. */
void turns_serve(struct server *server);

/* Gives another turn to connections that had work left over, for a short while. */
void turns_resume(struct server *server);

/* Sends the replies of the turns that were taken. */
void turns_settle(struct server *server);

/* Stores what has changed, and then sends the replies that tell of it. */
void turns_commit(struct server *server);

#endif
