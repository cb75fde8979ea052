/* A file that the server made for as long as it runs, such as its socket. */
#ifndef SERVER_OS_OWN_FILE_H
#define SERVER_OS_OWN_FILE_H

#include "protocol/base/base.h"

#include <unistd.h>

/* Starts zeroed. */
struct own_file {
    const char *path; /* NULL if there is none */
    struct stat status;
};

static inline void own_file_note(struct own_file *file, const char *path)
{
    file->path = lstat(path, &file->status) == 0 ? path : NULL;
}

/* Leaves alone what a later server has put in its place. */
static inline void own_file_remove(struct own_file *file)
{
    struct stat now;
    if (file->path && lstat(file->path, &now) == 0 && file_is_same(&now, &file->status))
        unlink(file->path);
    file->path = NULL;
}

#endif
