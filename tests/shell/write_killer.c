/* For LD_PRELOAD: kills the process with SIGKILL just before its KILL_AT-th call that changes or
 * syncs a file. A server that gets as far as listening exits with 0, and closes nothing. */
#undef _FILE_OFFSET_BITS /* which would make pwrite another name for pwrite64 */

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void count_call(void)
{
    static long calls;
    const char *fatal = getenv("KILL_AT");
    if (fatal && ++calls == strtol(fatal, NULL, 10))
        raise(SIGKILL);
}

ssize_t write(int fd, const void *buf, size_t n)
{
    count_call();
    return syscall(SYS_write, fd, buf, n);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    count_call();
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return pwrite64(fd, buf, n, offset);
}

/* What was written outlives a kill without a sync, so the test need not wait for the disk. */
int fsync(int fd)
{
    (void)fd;
    count_call();
    return 0;
}

int fdatasync(int fildes)
{
    return fsync(fildes);
}

int listen(int fd, int n)
{
    (void)fd, (void)n;
    _exit(EXIT_SUCCESS);
}
