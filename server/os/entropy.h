/* Bytes from the system's random source, fetched in batches. */
#ifndef SERVER_OS_ENTROPY_H
#define SERVER_OS_ENTROPY_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct entropy {
    unsigned char pool[256]; /* the most that getentropy gives at once */
    size_t left;
};

/* `count` is at most the size of the pool. False if the system refuses. */
bool entropy_take(struct entropy *entropy, void *bytes, size_t count);

#endif
