/* The versions that INFO and --version report, and where a server is found by default. */
#ifndef PROTOCOL_WIRE_VERSION_H
#define PROTOCOL_WIRE_VERSION_H

#define GRIDFIRE_VERSION "1.1.0"

enum { PROTOCOL_VERSION = 1, DEFAULT_PORT = 7510 };

#endif
