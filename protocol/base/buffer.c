/* Growing queues of bytes. */
#include "protocol/base/base.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 4096, CAPACITY_LIMIT = 1 << 30 };

bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    size_t capacity = buffer->capacity > 0 ? buffer->capacity : FIRST_CAPACITY;
    while (capacity - buffer->length <= extra && capacity <= CAPACITY_LIMIT)
        capacity *= 2;
    if (capacity == buffer->capacity)
        return true;
    char *bytes = capacity <= CAPACITY_LIMIT ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity & INT32_MAX;
    return true;
}

void buffer_add_number(struct buffer *buffer, uint64_t number)
{
    size_t length = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        length++;
    if (length >= buffer->capacity - buffer->length && !buffer_reserve(buffer, length))
        return;
    buffer->length += (uint32_t)length;
    for (char *digit = buffer->bytes + buffer->length; length-- > 0; number /= 10)
        *--digit = (char)('0' + number % 10);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list trial;
    va_copy(trial, arguments);
    int length = vsnprintf(NULL, 0, format, trial);
    va_end(trial);
    if (length < 0 || !buffer_reserve(buffer, (size_t)length))
        return;
    vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
    buffer->length += (uint32_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_consume(struct buffer *buffer, size_t count)
{
    if (count == buffer->length) {
        free(buffer->bytes);
        *buffer = (struct buffer){.failed = buffer->failed};
    } else if (count > 0) {
        buffer->length -= (uint32_t)count;
        memmove(buffer->bytes, buffer->bytes + count, buffer->length);
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
