#include "server/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void file_start_writing_out(int file)
{
#ifdef __linux__
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
}

bool file_sync(int file)
{
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(file) == 0;
}

#ifdef F_OFD_SETLK
#define SET_LOCK F_OFD_SETLK
#else
#define SET_LOCK F_SETLK
#endif

/* SQLite locks only bytes from 1 GiB on. A flock would cover those too wherever the two kinds of
 * lock share a table, as on macOS, the BSDs and NFS. */
bool file_claim(int file)
{
    bool may_write = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    struct flock first_byte = {
        .l_type = may_write ? F_WRLCK : F_RDLCK, .l_whence = SEEK_SET, .l_len = 1};
    bool is_claimed = fcntl(file, SET_LOCK, &first_byte) == 0;
    if (!is_claimed && errno == EACCES)
        errno = EWOULDBLOCK;
    return is_claimed;
}

struct timespec file_changed_at(const struct stat *status)
{
#ifdef __APPLE__
    return status->st_ctimespec;
#else
    return status->st_ctim;
#endif
}
