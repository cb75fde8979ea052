/* Accepts connections, and turns them away politely when there is no room. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "server/net/loop.h"

enum { ACCEPTS_AT_A_TIME = 128 };

/* False, after a message on stderr, if it cannot listen everywhere. Close them either way. */
bool listeners_open(struct server *server);

void listeners_close(struct server *server);

#endif
