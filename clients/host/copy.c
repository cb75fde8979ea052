/* Copying a bot's files: into the sandbox, and out of it after a build. */
#include "clients/host/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16 };

static bool copy_bytes(int from, int to)
{
    char block[BLOCK_SIZE];
    ssize_t count;
    while ((count = read(from, block, sizeof block)) > 0) {
        errno = ENOSPC; /* A short write sets none. */
        if (write(to, block, (size_t)count) != count)
            return false;
    }
    return count == 0;
}

/* It keeps the date, by which `make` decides what to build. */
static bool copy_file(const char *path, const struct stat *file, int target, const char *name)
{
    int from = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (from < 0)
        return false;
    int to = openat(target, name, O_WRONLY | O_CREAT | O_EXCL, (file->st_mode & 0777) | 0600);
    bool is_copied = to >= 0 && copy_bytes(from, to);
    if (to >= 0) {
#ifdef __linux__
        futimens(to, (struct timespec[]){file->st_atim, file->st_mtim});
#endif
        close(to);
    }
    close(from);
    return is_copied;
}

/* A link stays a link, and so leads only to what the sandbox shows anyway. */
static bool copy_entry(const char *path, int target, const char *name)
{
    struct file_path link = {""};
    struct stat file;
    if (lstat(path, &file) != 0)
        return false;
    if (S_ISDIR(file.st_mode))
        return mkdirat(target, name, 0755) == 0 && access(path, R_OK | X_OK) == 0;
    if (S_ISREG(file.st_mode))
        return copy_file(path, &file, target, name);
    return readlink(path, link.text, sizeof link.text - 1) > 0 &&
           symlinkat(link.text, target, name) == 0;
}

bool folder_copy(const struct bot_setup *setup, int target)
{
    int error = 0;
    for (int i = 0; i < setup->contents.count; i++) {
        const char *name = setup->contents.items[i];
        if (!copy_entry(path_format("%s/%s", setup->folder, name).text, target, name))
            error = errno;
    }
    errno = error;
    return error == 0;
}

/* The sandbox has gone, so no path leads to the folder any more, and nothing changes it. */
bool folder_keep_product(const struct bot_setup *setup, int folder)
{
    char here[] = ".";
    struct bot_setup made = {.folder = here};
    int target = open(setup->product, O_RDONLY | O_DIRECTORY);
    bool is_kept = target >= 0 && fchdir(folder) == 0 && folder_list_below(&made, here) == 0 &&
                   folder_copy(&made, target);
    strings_free(&made.contents);
    close(target);
    return is_kept;
}
