/* A match's clock runs out only once the server has heard all that came before its deadline, since
 * a shot may be among it. When a deadline passes, a hearing begins. It waits until all that has
 * come has been read, and then until each connection has run its commands, or has had a
 * millisecond for them. Later input cannot prolong that, so no flood stops the clocks for ever. */
#ifndef SERVER_NET_HEARING_H
#define SERVER_NET_HEARING_H

#include "server/net/loop.h"

/* From here on, the clocks of the referee's matches wait for hearings. */
void hearing_set_up(struct server *server);

/* Call it once in each turn of the loop, when all connections with work are in their lanes. */
void hearing_go_on(struct server *server);

#endif
