#include "clients/arena/stderr_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 200 };

static const char LEFT_OUT[] = "\n[gridfire arena: the rest was left out, after 1 MiB]\n";

/* Bytes that cannot be written are dropped: a full disk is not the bot's fault. */
static bool put(const char *bytes, size_t length)
{
    return write(STDERR_FILENO, bytes, length) == (ssize_t)length;
}

static void append_bounded(const char *bytes, size_t length)
{
    struct stat file;
    if (fstat(STDERR_FILENO, &file) != 0 || file.st_size >= STDERR_FILE_LIMIT)
        return;
    off_t room = STDERR_FILE_LIMIT - (off_t)(sizeof LEFT_OUT - 1) - file.st_size;
    if ((off_t)length <= room)
        put(bytes, length);
    else if (room <= 0 || put(bytes, (size_t)room))
        put(LEFT_OUT, sizeof LEFT_OUT - 1);
}

/* The lock keeps two supervisors from both taking the last of the room. */
static void append_locked(const char *bytes, size_t length)
{
    fcntl(STDERR_FILENO, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    append_bounded(bytes, length);
    fcntl(STDERR_FILENO, F_SETLK, &(struct flock){.l_type = F_UNLCK});
}

struct pollfd stderr_copy_wants(const struct stderr_copy *copy)
{
    if (copy->length > 0)
        return (struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT};
    return (struct pollfd){.fd = copy->source, .events = POLLIN};
}

static void take(struct stderr_copy *copy)
{
    ssize_t count = read(copy->source, copy->pending, sizeof copy->pending);
    if (count > 0)
        copy->length = (size_t)count;
    else if (count == 0 || errno != EAGAIN)
        copy->source = -1;
}

void stderr_copy_step(struct stderr_copy *copy)
{
    if (copy->length == 0) {
        take(copy);
        return;
    }
    if (copy->bounded)
        append_locked(copy->pending, copy->length);
    else
        put(copy->pending, copy->length);
    copy->length = 0;
}

void stderr_copy_finish(struct stderr_copy *copy)
{
    while (copy->source >= 0) {
        struct pollfd wanted = stderr_copy_wants(copy);
        if (poll(&wanted, 1, PATIENCE_MILLISECONDS) <= 0)
            return;
        stderr_copy_step(copy);
    }
}
