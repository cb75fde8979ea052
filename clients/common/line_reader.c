#include "clients/common/line_reader.h"

#include <errno.h>
#include <unistd.h>

enum { READ_SIZE = 16 * 1024, UNREAD_LIMIT = 1024 * 1024 };

bool line_reader_fill(struct line_reader *reader, int descriptor)
{
    buffer_consume(&reader->buffer, reader->taken);
    reader->taken = 0;
    char bytes[READ_SIZE];
    ssize_t count = read(descriptor, bytes, sizeof bytes);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    buffer_append(&reader->buffer, bytes, (size_t)count);
    return !reader->buffer.failed && reader->buffer.length <= UNREAD_LIMIT;
}

struct text line_reader_rest(const struct line_reader *reader)
{
    struct text rest = buffer_text(&reader->buffer);
    text_skip(&rest, reader->taken);
    return rest;
}

bool line_reader_next(struct line_reader *reader, struct text *line)
{
    struct text rest = line_reader_rest(reader);
    size_t available = rest.length;
    struct text found = text_take_until(&rest, '\n');
    if (found.length == available)
        return false;
    reader->taken += found.length + 1;
    if (found.length > 0 && found.start[found.length - 1] == '\r')
        found.length--;
    *line = found;
    return true;
}

void line_reader_free(struct line_reader *reader)
{
    buffer_free(&reader->buffer);
    reader->taken = 0;
}
