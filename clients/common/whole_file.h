/* Files that are read or written in one piece. On failure, errno says why. */
#ifndef CLIENTS_COMMON_WHOLE_FILE_H
#define CLIENTS_COMMON_WHOLE_FILE_H

#include "protocol/base/base.h"

#include <stdio.h>

#define NOT_UTF8_MESSAGE "the text is not UTF-8; save it as UTF-8"

/* Appends the file to `content`. One of more than `most` bytes is EFBIG. */
bool whole_file_read(const char *path, size_t most, struct buffer *content);

/* A reader, or a crash, finds the old file or the new, and never a part. What is no regular file,
 * such as /dev/stdout, is written to as it is. A file keeps its mode; a new one follows the umask.
 */
bool whole_file_replace(const char *path, struct text content);

/* If the program is killed meanwhile, a file is left whose name has this pattern after the path. */
#define DRAFT_PATTERN ".draft-??????"

/* The same for what is too large to hold: `write` gives the content, and says whether it could. */
typedef bool file_writer(FILE *file, void *context);
bool whole_file_replace_by(const char *path, file_writer *write, void *context);

/* Of a file that exists: whether its folder takes the new file that would replace it. */
bool whole_file_can_replace(const char *path);

#endif
