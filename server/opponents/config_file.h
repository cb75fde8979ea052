/* Gets the bytes of a config file, without ever waiting on a pipe or a device. */
#ifndef SERVER_OPPONENTS_CONFIG_FILE_H
#define SERVER_OPPONENTS_CONFIG_FILE_H

#include "protocol/wire/config.h"
#include "server/os/spare.h"

#include <sys/stat.h>

struct config_text {
    size_t length;
    char bytes[CONFIG_SIZE_LIMIT + 1]; /* one more, to notice a file that is too large */
};

/* Starts zeroed. Opening costs more than reading, so the last file stays open for as long as its
 * path leads to it. */
struct config_file {
    bool is_open;
    int descriptor;
    struct stat status;
    struct config_text text;
};

enum link_rule { FOLLOW_LINKS, REFUSE_LINKS };

/* Reads it afresh. Returns NULL, or what is wrong, in words that do not give the path away. Leaves
 * ENOENT in errno just if there is no such file. May release `spare`. */
const char *config_file_read(struct config_file *file, const char *path, enum link_rule links,
                             struct spare *spare);

void config_file_close(struct config_file *file);

static inline struct text config_file_text(const struct config_file *file)
{
    return (struct text){file->text.bytes, file->text.length};
}

#endif
