/* All the connections: who is let in, whose turn it is, and whose time is up. */
#ifndef SERVER_NET_CONNECTIONS_H
#define SERVER_NET_CONNECTIONS_H

#include "server/net/server.h"

/* Why libev gives EV_ERROR. */
#define UNWATCHABLE "the system will not watch another socket"

/* Both take over the socket. */
void connection_open(struct server *server, int socket);
/* Says ERR full and closes at once, with no need of memory; `reason` is for the log. */
void connection_turn_away(int socket, const char *reason);

/* For the referee's `wake` and `has_left`. */
void connection_wake(void *server, struct session *session);
bool connection_has_left(struct session *session);

/* Gives another turn to connections that had work left over, for a short while. */
void connections_resume(struct server *server);

/* Gives a turn to each connection that has been read, and sends the replies. */
void connections_serve(struct server *server);

/* Sends the replies of the turns that were taken. */
void connections_settle(struct server *server);

/* Stores what has changed, and then sends the replies that tell of it. */
void connections_commit(struct server *server);

/* When connections_expire next has work to do, or NEVER. */
micros connections_deadline(const struct server *server);

/* Closes connections that were idle, stalled or draining for too long, a few at a time. */
void connections_expire(struct server *server);

/* Tells every client of the shutdown, and begins to close. */
void connections_dismiss_all(struct server *server);

void connections_destroy_all(struct server *server);

#endif
