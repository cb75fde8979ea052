/* The address of a Unix socket, from its path. */
#ifndef PROTOCOL_BASE_UNIX_ADDRESS_H
#define PROTOCOL_BASE_UNIX_ADDRESS_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { UNIX_PATH_LIMIT = sizeof(struct sockaddr_un){0}.sun_path - 1 };

/* False, with errno set, if the path is empty or over UNIX_PATH_LIMIT bytes. */
static inline bool unix_address_set(struct sockaddr_un *address, const char *path)
{
    size_t length = strlen(path);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (length == 0 || length > UNIX_PATH_LIMIT) {
        errno = length == 0 ? ENOENT : ENAMETOOLONG;
        return false;
    }
    memcpy(address->sun_path, path, length + 1);
    return true;
}

#endif
