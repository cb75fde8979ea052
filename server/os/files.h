/* What systems differ in about files. */
#ifndef SERVER_OS_FILES_H
#define SERVER_OS_FILES_H

#include <sys/stat.h>

/* Has Linux begin to write the file's changes to the disk, and does not wait for that. */
void file_start_writing_out(int file);

struct timespec file_changed_at(const struct stat *status);

#endif
