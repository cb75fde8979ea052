#include "server/opponents/config_file.h"

#include "protocol/base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void config_file_close(struct config_file *file)
{
    if (file->is_open)
        close(file->descriptor);
    file->is_open = false;
}

static bool is_still_open(struct config_file *file, const char *path, enum link_rule links)
{
    const struct stat *was = &file->status;
    struct stat is;
    return file->is_open && (links == REFUSE_LINKS ? lstat : stat)(path, &is) == 0 &&
           file_is_same(&is, was) && is.st_mode == was->st_mode;
}

static const char *reopen(struct config_file *file, const char *path, enum link_rule links,
                          struct spare_fd *spare)
{
    int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    if (links == REFUSE_LINKS)
        flags |= O_NOFOLLOW;
    config_file_close(file);
    file->descriptor = open(path, flags);
    if (file->descriptor < 0 && spare_fd_release_for_retry(spare))
        file->descriptor = open(path, flags);
    file->is_open = file->descriptor >= 0;
    if (!file->is_open && errno == ELOOP && links == REFUSE_LINKS)
        return "a symbolic link; put the file itself in the folder";
    return file->is_open && fstat(file->descriptor, &file->status) == 0 ? NULL : strerror(errno);
}

static const char *read_open_file(struct config_file *file)
{
    errno = 0;
    if (!S_ISREG(file->status.st_mode))
        return "not a regular file; a config must be a plain text file";
    ssize_t length = pread(file->descriptor, file->text.bytes, sizeof file->text.bytes, 0);
    if (length > CONFIG_SIZE_LIMIT)
        return "too large; a config file can have 64 KiB at most";
    file->text.length = length > 0 ? (size_t)length : 0;
    return length < 0 ? strerror(errno) : NULL;
}

const char *config_file_read(struct config_file *file, const char *path, enum link_rule links,
                             struct spare_fd *spare)
{
    const char *problem =
        is_still_open(file, path, links) ? NULL : reopen(file, path, links, spare);
    if (!problem)
        problem = read_open_file(file);
    /* A descriptor that was the spare's goes back to it. */
    if (problem || !spare->held)
        config_file_close(file);
    return problem;
}
