#include "server/os/unix_socket.h"

#include "protocol/base/base.h"
#include "server/os/sockets.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Returns errno, or 0 if it connects. It must not wait for a server whose queue is full. */
static int try_to_connect(const struct sockaddr_un *address)
{
    int probe = socket(AF_UNIX, SOCK_STREAM, 0);
    if (probe < 0)
        return errno;
    fcntl(probe, F_SETFL, O_NONBLOCK);
    int error = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0 ? 0 : errno;
    close(probe);
    return error;
}

/* Returns NULL, or why the path is not to be had. */
static const char *remove_if_stale(const struct sockaddr_un *address)
{
    struct stat status;
    if (lstat(address->sun_path, &status) != 0)
        return NULL;
    if (!S_ISSOCK(status.st_mode))
        return "a file that is no socket has that name; remove it, or choose another --unix";
    int error = try_to_connect(address);
    if (error == 0 || error == EAGAIN || error == EPROTOTYPE)
        return "the socket is in use; stop what uses it, or choose another --unix";
    if (error != ECONNREFUSED)
        return strerror(error);
    return unlink(address->sun_path) == 0 ? NULL : strerror(errno);
}

/* Through the umask, the socket has its mode from its first moment. */
static bool bind_with_mode(int listener, const struct sockaddr_un *address, mode_t mode)
{
    mode_t usual = umask((mode_t)(~mode & 0777));
    bool bound = bind(listener, (const struct sockaddr *)address, sizeof *address) == 0;
    umask(usual);
    return bound;
}

int unix_socket_listen(const char *path, mode_t mode)
{
    struct sockaddr_un address;
    const char *problem =
        unix_address_set(&address, path) ? remove_if_stale(&address) : strerror(errno);
    int listener = problem ? -1 : socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener >= 0 && bind_with_mode(listener, &address, mode) &&
        listen(listener, LISTEN_BACKLOG) == 0) {
        socket_prepare_listener(listener);
        return listener;
    }
    warnx("cannot listen on %s: %s", path, problem ? problem : strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}
