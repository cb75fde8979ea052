/* Values on the command lines of both programs. */
#ifndef PROTOCOL_BASE_FLAGS_H
#define PROTOCOL_BASE_FLAGS_H

#include <stdint.h>

enum { EXIT_USAGE = 2 };

/* The number that `value` spells, or else one line about `flag` on stderr and EXIT_USAGE. */
uint64_t flag_number(const char *flag, const char *value, uint64_t least, uint64_t most);

/* Likewise returns `value` if it can be the path of a Unix socket. */
const char *flag_socket_path(const char *flag, const char *value);

#endif
