/* Lines from a descriptor, read only when the caller knows that a read will not block. */
#ifndef CLIENTS_COMMON_LINE_READER_H
#define CLIENTS_COMMON_LINE_READER_H

#include "protocol/base/base.h"

/* Starts zeroed. */
struct line_reader {
    struct buffer buffer;
    size_t taken;
};

/* Reads once. False at the end of the input, on an error, or when a line has passed 1 MiB. */
bool line_reader_fill(struct line_reader *reader, int descriptor);

/* The next whole line, without its LF or CR LF. It lasts until the next fill. */
bool line_reader_next(struct line_reader *reader, struct text *line);

/* What has been read and not yet returned. */
struct text line_reader_rest(const struct line_reader *reader);

void line_reader_free(struct line_reader *reader);

#endif
