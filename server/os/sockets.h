/* Plain socket calls: listening on one port at several addresses, and asking after a connection. */
#ifndef SERVER_OS_SOCKETS_H
#define SERVER_OS_SOCKETS_H

#include "protocol/base/base.h"

#include <netdb.h>
#include <stdbool.h>
#include <sys/socket.h>

/* A host may be a name with several addresses, each of which takes a socket. */
enum { ADDRESS_LIMIT = 8, LISTENER_LIMIT = 16 };

/* The system lowers this to its own limit. musl's SOMAXCONN is only 128, which a crowd would
 * overflow. */
enum { LISTEN_BACKLOG = 4096 };

struct addresses {
    const char *hosts[ADDRESS_LIMIT];
    int count; /* 0 for both loopbacks */
    int port;  /* 0 for any that is free */
};

/* A socket address in numbers. */
struct endpoint {
    char host[64];  /* "unix" for a Unix socket, */
    char port[8];   /* which has none */
    char both[112]; /* 127.0.0.1:7510, [::1]:7510 or a path */
};

static inline bool endpoint_is_tcp(struct endpoint end)
{
    return end.port[0] != '\0';
}

/* Returns how many non-blocking sockets it opened; or 0, after a message on stderr. */
int sockets_listen(const struct addresses *addresses, int sockets[LISTENER_LIMIT]);

/* Makes a listening socket non-blocking, and sets what its connections need. */
void socket_prepare_listener(int listener);

bool socket_is_stream_listener(int socket);

/* A non-blocking socket, or -1 with errno set. */
int socket_accept(int listener);

void socket_set_option(int socket, int level, int name, int value);

struct endpoint socket_local_end(int socket);
struct endpoint socket_remote_end(int socket);

/* Reads once, and drops what came. False once the client has closed, or is gone. */
bool socket_discard_input(int socket);

/* For a socket that is to be closed at once. */
void socket_say_last_words(int socket, struct text line);

/* Who the client is, for the limits per address: its IPv4 address, or the first half of its IPv6
 * address, since one machine can take any second half. All Unix sockets are one client. */
void socket_client_address(int socket, unsigned char bytes[16]);

#endif
