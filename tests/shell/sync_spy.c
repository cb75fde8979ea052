/* For LD_PRELOAD: writes a line on stderr for each fsync or fdatasync, and then makes the call. */
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int report_and_call(long call, int descriptor)
{
    fputs("synced\n", stderr);
    return (int)syscall(call, descriptor);
}

int fsync(int fd)
{
    return report_and_call(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return report_and_call(SYS_fdatasync, fildes);
}
