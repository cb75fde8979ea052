/* Accepts connections, and turns them away politely when there is no room. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "server/net/loop.h"

/* Says on stderr where it listens, or why it cannot. */
bool listeners_open(struct server *server);

void listeners_close(struct server *server);

#endif
