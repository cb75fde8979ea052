/* libev aborts when it cannot grow one of its arrays. This gives it a reserve to fall back on,
 * so that a shortage of memory costs one connection and not the server. */
#ifndef SERVER_NET_LOOP_MEMORY_H
#define SERVER_NET_LOOP_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Call it once, before the first loop is made. */
bool loop_memory_reserve(size_t descriptors);

#endif
