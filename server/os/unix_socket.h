/* Listens on a Unix socket. */
#ifndef SERVER_OS_UNIX_SOCKET_H
#define SERVER_OS_UNIX_SOCKET_H

#include <sys/types.h>

/* Returns a non-blocking socket; or -1, after a message on stderr. Of what is at `path`, it
 * replaces only a socket on which nothing listens. */
int unix_socket_listen(const char *path, mode_t mode);

#endif
