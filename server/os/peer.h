/* What the kernel knows of a connection's other end. POSIX has no calls for this, so outside Linux
 * each function gives the answer that is named with it. */
#ifndef SERVER_OS_PEER_H
#define SERVER_OS_PEER_H

#include <stdbool.h>

enum peer_state {
    PEER_OPEN,
    PEER_CLOSING, /* it has closed its side, though input before that may be unread; Linux only */
    PEER_GONE,
};

enum peer_state socket_peer_state(int socket);

/* Has the kernel find out if the client is gone, also when its close is stuck behind its input.
 * Outside Linux that takes the system's own keep-alive time. */
void socket_keep_probing(int socket);

/* Whether the client's machine has acknowledged all that was sent; outside Linux, true. */
bool socket_has_delivered(int socket);

/* How long ago the kernel last got data out to the client; outside Linux, and for a Unix socket,
 * as long as can be. */
unsigned socket_milliseconds_since_sending(int socket);

#endif
