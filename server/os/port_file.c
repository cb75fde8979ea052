#include "server/os/port_file.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST = sizeof "65535\r\n" - 1 };

/* A slip on the command line must not cost the data file, nor /dev/stdout its link. */
static bool may_replace(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode) || status.st_size > LONGEST)
        return false;
    char bytes[LONGEST + 1] = "";
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return false;
    ssize_t length = read(file, bytes, LONGEST);
    close(file);
    return (ssize_t)strspn(bytes, "0123456789\r\n") == length;
}

static bool write_and_rename(const char *path, const char *port)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        errno = ENAMETOOLONG;
        return false;
    }
    int file = mkstemp(draft);
    if (file < 0)
        return false;
    bool written =
        fchmod(file, 0644) == 0 && dprintf(file, "%s\n", port) > 0 && rename(draft, path) == 0;
    int error = errno;
    close(file);
    if (!written)
        unlink(draft);
    errno = error;
    return written;
}

bool port_file_write(const char *path, const char *port)
{
    if (!may_replace(path))
        warnx("--port-file %s: that is something other than a port file; remove it, or choose "
              "another name",
              path);
    else if (!write_and_rename(path, port))
        warn("--port-file %s", path);
    else
        return true;
    return false;
}
