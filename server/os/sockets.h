/* Plain socket calls: listening on one port at several addresses, and asking after a connection. */
#ifndef SERVER_OS_SOCKETS_H
#define SERVER_OS_SOCKETS_H

#include "protocol/base/text.h"

#include <netdb.h>
#include <stdbool.h>
#include <sys/socket.h>

/* A host may be a name with several addresses, each of which takes a socket. */
enum { ADDRESS_LIMIT = 8, LISTENER_LIMIT = 16 };

struct addresses {
    const char *hosts[ADDRESS_LIMIT];
    int count; /* 0 for both loopbacks */
    int port;  /* 0 for any that is free */
};

/* A socket address in numbers. */
struct endpoint {
    char host[64];
    char port[8];
    char both[80]; /* 127.0.0.1:7510 or [::1]:7510 */
};

/* Returns how many non-blocking sockets it opened; or 0, after a message on stderr. */
int sockets_listen(const struct addresses *addresses, int sockets[LISTENER_LIMIT]);

struct endpoint socket_local_end(int socket);
struct endpoint socket_remote_end(int socket);

/* Reads once, and drops what came. False once the client has closed, or is gone. */
bool socket_discard_input(int socket);

/* For a socket that is to be closed at once. */
void socket_say_last_words(int socket, struct text line);

/* Who the client is, for the limits per address: its IPv4 address, or the first half of its IPv6
 * address, since one machine can take any second half. */
void socket_client_address(int socket, unsigned char bytes[16]);

enum peer_state {
    PEER_OPEN,
    PEER_CLOSING, /* it has closed its side, though input before that may be unread */
    PEER_GONE,
};

enum peer_state socket_peer_state(int socket);

/* Has the kernel find out if the client is gone, also when its close is stuck behind its input. */
void socket_keep_probing(int socket);

/* Whether the client's machine has acknowledged all that was sent. */
bool socket_has_delivered(int socket);

/* How long ago the kernel last got data out to the client. */
unsigned socket_milliseconds_since_sending(int socket);

#endif
