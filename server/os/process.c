/* How the process gets on with its surroundings: systemd, the files that say where it listens,
 * and its limit on descriptors. */
#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

/* ---- systemd ---- */

/* Returns the number in an environment variable, or 0 if it is unset or is no number. */
static uint64_t number_in(const char *variable)
{
    const char *value = getenv(variable);
    uint64_t number = 0;
    return value && text_to_number(text_of(value), &number) ? number : 0;
}

int systemd_socket_count(void)
{
    uint64_t count = number_in("LISTEN_PID") == (uint64_t)getpid() ? number_in("LISTEN_FDS") : 0;
    return count < INT_MAX ? (int)count : INT_MAX;
}

bool systemd_notify(const char *state)
{
    const char *name = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address;
    if (!name || name[0] == '\0')
        return true;
    if (!unix_address_set(&address, name))
        return false;
    if (name[0] == '@') /* a name in Linux's abstract namespace */
        address.sun_path[0] = '\0';
    int sender = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (sender < 0)
        return false;
    socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(name));
    bool sent = sendto(sender, state, strlen(state), MSG_DONTWAIT, (struct sockaddr *)&address,
                       length) >= 0;
    int error = errno;
    close(sender);
    errno = error;
    return sent;
}

bool systemd_journal_reads(int descriptor)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(descriptor, &status) != 0)
        return false;
    char own[48];
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(own, stream) == 0;
}

/* ---- Files that last as long as the server ---- */

enum { PORT_FILE_LIMIT = sizeof "65535\r\n" - 1 };

/* Only an earlier port file may be replaced. A slip on the command line must not overwrite the data
 * file, or a link such as /dev/stdout. */
static bool may_replace(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode) || status.st_size > PORT_FILE_LIMIT)
        return false;
    char bytes[PORT_FILE_LIMIT + 1] = "";
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return false;
    ssize_t length = read(file, bytes, PORT_FILE_LIMIT);
    close(file);
    return (ssize_t)strspn(bytes, "0123456789\r\n") == length;
}

static bool write_and_rename(const char *path, const char *port)
{
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%s.XXXXXX", path) >= (int)sizeof temporary) {
        errno = ENAMETOOLONG;
        return false;
    }
    int file = mkstemp(temporary);
    if (file < 0)
        return false;
    bool written =
        fchmod(file, 0644) == 0 && dprintf(file, "%s\n", port) > 0 && rename(temporary, path) == 0;
    int error = errno;
    close(file);
    if (!written)
        unlink(temporary);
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

void own_file_note(struct own_file *file, const char *path)
{
    file->path = lstat(path, &file->status) == 0 ? path : NULL;
}

void own_file_remove(struct own_file *file)
{
    struct stat now;
    if (file->path && lstat(file->path, &now) == 0 && file_is_same(&now, &file->status))
        unlink(file->path);
    file->path = NULL;
}

/* ---- The spare descriptor ---- */

void spare_fd_hold(struct spare_fd *spare)
{
    if (spare->held)
        return;
    spare->descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
    spare->held = spare->descriptor >= 0;
}

void spare_fd_release(struct spare_fd *spare)
{
    if (spare->held)
        close(spare->descriptor);
    spare->held = false;
}

bool spare_fd_release_for_retry(struct spare_fd *spare)
{
    if (!spare->held || (errno != EMFILE && errno != ENFILE))
        return false;
    spare_fd_release(spare);
    return true;
}
