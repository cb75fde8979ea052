/* Who is let in. */
#ifndef SERVER_NET_ADMISSION_H
#define SERVER_NET_ADMISSION_H

#include "server/net/loop.h"

/* Why libev gives EV_ERROR. */
#define UNWATCHABLE "the system will not watch another socket"

/* Both take over the socket. */
void admission_admit(struct server *server, int socket);
/* Says ERR full and closes at once, with no need of memory; `reason` is for the log. */
void admission_turn_away(struct server *server, int socket, const char *reason);

#endif
