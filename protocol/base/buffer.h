/* A growing queue of bytes. A zeroed buffer is empty and holds no memory. */
#ifndef PROTOCOL_BASE_BUFFER_H
#define PROTOCOL_BASE_BUFFER_H

#include "protocol/base/text.h"

#include <stdarg.h>

struct buffer {
    char *bytes;
    uint32_t length;
    uint32_t capacity;
    bool failed; /* an append was lost for want of memory; writers check once, at the end */
};

/* Makes room for `extra` more bytes, or sets `failed`. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

static inline void buffer_append(struct buffer *buffer, const char *bytes, size_t count)
{
    if (count >= buffer->capacity - buffer->length && !buffer_reserve(buffer, count))
        return;
    memcpy(buffer->bytes + buffer->length, bytes, count);
    buffer->length += (uint32_t)count;
}

static inline void buffer_add(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_add_number(struct buffer *buffer, uint64_t number);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Drops the first `count` bytes, and gives the memory back if they were the last. */
void buffer_consume(struct buffer *buffer, size_t count);

void buffer_free(struct buffer *buffer);

#endif
