/* Blocks of one size that are kept for the next turn. Each turn takes one for its input and one for
 * its replies, and they are too large for the allocator's own quick lists. */
#ifndef SERVER_NET_BLOCKS_H
#define SERVER_NET_BLOCKS_H

#include <stdlib.h>

enum { BLOCKS_KEPT = 64 };

/* Starts zeroed. */
struct blocks {
    size_t count;
    void *kept[BLOCKS_KEPT];
};

/* NULL if memory is short. It can also be given to realloc or free. */
static inline void *blocks_take(struct blocks *blocks, size_t size)
{
    return blocks->count > 0 ? blocks->kept[--blocks->count] : malloc(size);
}

static inline void blocks_give_back(struct blocks *blocks, void *block)
{
    if (blocks->count < BLOCKS_KEPT)
        blocks->kept[blocks->count++] = block;
    else
        free(block);
}

static inline void blocks_free(struct blocks *blocks)
{
    while (blocks->count > 0)
        free(blocks->kept[--blocks->count]);
}

#endif
