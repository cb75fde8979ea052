/* Runs the event loop. */
#ifndef SERVER_NET_SERVER_H
#define SERVER_NET_SERVER_H

#include "server/net/loop.h"

/* Listens, and serves until SIGINT or SIGTERM. False, after a message, if it cannot start. */
bool server_run(struct server *server, const struct net_settings *settings);

#endif
