#include "server/net/loop_memory.h"

#include <ev.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* libev's arrays take under 64 bytes a descriptor. They double, and the reserve is never reused. */
enum { BYTES_PER_DESCRIPTOR = 4 * 64, BYTES_ANYWAY = 64 * 1024 };

struct block {
    size_t size;
    bool in_reserve;
    alignas(max_align_t) char bytes[];
};

/* Global, as libev's allocator is. Its pages are not resident until they are needed. */
static struct {
    char *bytes;
    size_t size;
    size_t used;
} reserve;

static struct block *from_reserve(size_t size)
{
    size_t rounded = (size / alignof(struct block) + 1) * alignof(struct block);
    if (rounded > reserve.size - reserve.used)
        return NULL;
    reserve.used += rounded;
    return (struct block *)(void *)(reserve.bytes + reserve.used - rounded);
}

static struct block *new_block(size_t size)
{
    struct block *block = malloc(sizeof *block + size);
    bool in_reserve = !block;
    if (in_reserve)
        block = from_reserve(sizeof *block + size);
    if (block)
        *block = (struct block){size, in_reserve};
    return block;
}

static void *resize(void *bytes, long size)
{
    struct block *old = bytes ? (struct block *)bytes - 1 : NULL;
    struct block *block = size > 0 ? new_block((size_t)size) : NULL;
    if (old && block)
        memcpy(block->bytes, old->bytes, old->size < block->size ? old->size : block->size);
    if (old && !old->in_reserve)
        free(old);
    return block ? block->bytes : NULL;
}

bool loop_memory_reserve(size_t descriptors)
{
    reserve.size = BYTES_ANYWAY + descriptors * BYTES_PER_DESCRIPTOR;
    reserve.bytes = malloc(reserve.size);
    ev_set_allocator(resize);
    return reserve.bytes != NULL;
}
