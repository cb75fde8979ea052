/* Whose time is up, who holds too much, and the end of all connections at a shutdown. */
#ifndef SERVER_NET_CLOSING_H
#define SERVER_NET_CLOSING_H

#include "server/net/loop.h"

/* When closing_expire next has work to do, or NEVER. */
micros closing_deadline(const struct server *server);

/* Closes connections that were idle, stalled or draining for too long, a few at a time. */
void closing_expire(struct server *server);

/* While connections hold more memory than they may in all, drops those that hold the most. */
void closing_free_memory(struct server *server);

/* Tells every client of the shutdown, and begins to close. */
void closing_dismiss_all(struct server *server);

void closing_destroy_all(struct server *server);

#endif
