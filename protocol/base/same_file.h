/* Tells files apart by what they are, whatever their names. */
#ifndef PROTOCOL_BASE_SAME_FILE_H
#define PROTOCOL_BASE_SAME_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
