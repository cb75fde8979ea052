/* Tells whoever started the server that it is ready, and where: on stderr, in --port-file, and
 * through systemd. */
#ifndef SERVER_NET_READINESS_H
#define SERVER_NET_READINESS_H

#include "server/net/loop.h"

/* False, after a message on stderr, if there can be no port file. */
bool readiness_announce(struct server *server);

void readiness_withdraw(struct server *server);

#endif
