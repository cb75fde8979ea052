/* Chores that both programs have: values of options, the standard streams, and the state folder. */
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { UNIX_PATH_LIMIT = sizeof(struct sockaddr_un){0}.sun_path - 1 };

/* This locks the first byte, as SQLite locks only bytes from 1 GiB on. A flock would clash with
 * SQLite's locks wherever the two kinds share a table, as on macOS, the BSDs and NFS. */
struct flock data_file_claim(short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_len = 1};
}

bool unix_address_set(struct sockaddr_un *address, const char *path)
{
    size_t length = strlen(path);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (length == 0 || length > UNIX_PATH_LIMIT) {
        errno = length == 0 ? ENOENT : ENAMETOOLONG;
        return false;
    }
    memcpy(address->sun_path, path, length + 1);
    return true;
}

uint64_t flag_number(const char *flag, const char *value, uint64_t least, uint64_t most)
{
    uint64_t number = 0;
    if (!text_to_number(text_of(value), &number) || number < least || number > most)
        errx(EXIT_USAGE, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag,
             least, most, text_quote(text_of(value)).text);
    return number;
}

const char *flag_socket_path(const char *flag, const char *value)
{
    struct sockaddr_un address;
    if (!unix_address_set(&address, value))
        errx(EXIT_USAGE, "%s takes a path of 1 to %d bytes, the most that a socket's can have",
             flag, UNIX_PATH_LIMIT);
    return value;
}

void streams_fill_closed(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream)
            err(EXIT_FAILURE, "/dev/null");
    }
}

/* Makes each folder on the way to the file. */
static bool make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, S_IRWXU) != 0 && errno != EEXIST) {
            warn("cannot make the folder %s, to keep games in", path);
            return false;
        }
    }
    return true;
}

bool state_folder_path(const char *name, char path[PATH_MAX])
{
    /* The XDG specification says to ignore a path that is not absolute. */
    const char *state = getenv("XDG_STATE_HOME");
    bool has_state = state && state[0] == '/';
    const char *top = has_state ? state : getenv("HOME");
    if (!top || top[0] != '/') {
        warnx("neither XDG_STATE_HOME nor HOME names a folder to keep games in");
        return false;
    }
    if (snprintf(path, PATH_MAX, "%s%s/gridfire/%s", top, has_state ? "" : "/.local/state", name) >=
        PATH_MAX) {
        warnx("the folder to keep games in has too long a name");
        return false;
    }
    return make_folders(path);
}
