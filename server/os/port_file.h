/* The file of --port-file: a port's number, and a newline. */
#ifndef SERVER_OS_PORT_FILE_H
#define SERVER_OS_PORT_FILE_H

#include <stdbool.h>

/* A reader sees the whole of it or none. False, after a message on stderr, if it cannot be written,
 * or if `path` is a file with anything but a port in it. */
bool port_file_write(const char *path, const char *port);

#endif
