/* Plain socket calls: listening on one port at several addresses, and asking after a connection. */
#ifndef SERVER_NET_SOCKETS_H
#define SERVER_NET_SOCKETS_H

#include <netdb.h>
#include <stdbool.h>
#include <sys/socket.h>

enum { ADDRESS_LIMIT = 8 };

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
int sockets_listen(const struct addresses *addresses, int sockets[ADDRESS_LIMIT]);

struct endpoint socket_local_end(int socket);
struct endpoint socket_remote_end(int socket);

/* Reads once, and drops what came. False once the client has closed, or is gone. */
bool socket_discard_input(int socket);

/* Whether the client has closed its side, though input before that may be unread. */
bool socket_is_closing(int socket);

/* How long ago the kernel last got data out to the client. */
unsigned socket_milliseconds_since_sending(int socket);

#endif
