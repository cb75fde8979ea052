/* What POSIX has no call for, about open files. */
#ifndef CLIENTS_OS_DESCRIPTORS_H
#define CLIENTS_OS_DESCRIPTORS_H

#include <stdbool.h>

/* Closes `first` and all above it. */
void descriptors_close_from(int first);

/* An empty file with no name, open to read and write, and closed on exec; or -1 with errno set. */
int descriptor_of_unnamed_file(void);

/* Whether the other end has closed the socket, even if its last words are still unread. */
bool descriptor_peer_has_closed(int socket);

#endif
