#include "server/os/files.h"

#include <fcntl.h>

void file_start_writing_out(int file)
{
#ifdef __linux__
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
}

struct timespec file_changed_at(const struct stat *status)
{
#ifdef __APPLE__
    return status->st_ctimespec;
#else
    return status->st_ctim;
#endif
}
