/* For LD_PRELOAD: a flock that shares its table with fcntl's locks, as on macOS and the BSDs. */
#include <fcntl.h>
#include <sys/file.h>

int flock(int fd, int operation)
{
    struct flock whole = {.l_type = operation & LOCK_UN   ? F_UNLCK
                                    : operation & LOCK_EX ? F_WRLCK
                                                          : F_RDLCK};
    return fcntl(fd, F_OFD_SETLK, &whole);
}
