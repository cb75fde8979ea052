/* What systems differ in about files. */
#ifndef SERVER_OS_FILES_H
#define SERVER_OS_FILES_H

#include <stdbool.h>
#include <sys/stat.h>

/* Has Linux begin to write the file's changes to the disk, and does not wait for that. */
void file_start_writing_out(int file);

/* Waits until the file is on the disk itself, and not only in the disk's cache. */
bool file_sync(int file);

/* Locks a data file against other servers, but not against SQLite. False with EWOULDBLOCK in errno
 * if one has it. Where locks belong to the process, SQLite may drop this one until it is in WAL
 * mode, so call it again then. */
bool file_claim(int file);

struct timespec file_changed_at(const struct stat *status);

#endif
