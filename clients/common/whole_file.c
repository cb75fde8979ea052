#include "clients/common/whole_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_SIZE = PATH_MAX + sizeof DRAFT_PATTERN };

bool whole_file_read(const char *path, size_t most, struct buffer *content)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char block[BUFSIZ];
    for (size_t count; content->length <= most && !content->failed &&
                       (count = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(content, block, count);
    int error = ferror(file) ? errno : content->length > most || content->failed ? EFBIG : 0;
    fclose(file);
    errno = error;
    return error == 0;
}

static bool write_and_close(FILE *file, file_writer *write, void *context, bool sync)
{
    if (!file)
        return false;
    bool written = write(file, context) && fflush(file) == 0 && (!sync || fsync(fileno(file)) == 0);
    int error = errno;
    fclose(file);
    errno = error;
    return written;
}

static int open_draft(const char *path, char draft[DRAFT_SIZE])
{
    snprintf(draft, DRAFT_SIZE, "%s.draft-XXXXXX", path);
    return mkstemp(draft);
}

static bool write_and_rename(const char *path, mode_t mode, file_writer *write, void *context)
{
    char draft[DRAFT_SIZE];
    int file = open_draft(path, draft);
    if (file < 0)
        return false;
    fchmod(file, mode);
    if (write_and_close(fdopen(file, "w"), write, context, true) && rename(draft, path) == 0)
        return true;
    int error = errno;
    unlink(draft);
    errno = error;
    return false;
}

/* What fopen would give; mkstemp keeps a file to its owner. */
static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return 0666 & ~mask;
}

static bool find_regular_file(const char *path, struct stat *file, char real[PATH_MAX])
{
    return stat(path, file) == 0 && S_ISREG(file->st_mode) && realpath(path, real);
}

bool whole_file_can_replace(const char *path)
{
    struct stat old;
    char real[PATH_MAX];
    char draft[DRAFT_SIZE];
    if (!find_regular_file(path, &old, real))
        return true;
    int file = open_draft(real, draft);
    if (file < 0)
        return false;
    close(file);
    return unlink(draft) == 0;
}

bool whole_file_replace_by(const char *path, file_writer *write, void *context)
{
    struct stat old;
    char real[PATH_MAX];
    if (lstat(path, &old) != 0 && errno == ENOENT)
        return write_and_rename(path, mode_of_new_file(), write, context);
    if (!find_regular_file(path, &old, real))
        return write_and_close(fopen(path, "we"), write, context, false);
    return write_and_rename(real, old.st_mode & 0777, write, context);
}

static bool write_text(FILE *file, void *context)
{
    const struct text *text = context;
    return fwrite(text->start, 1, text->length, file) == text->length;
}

bool whole_file_replace(const char *path, struct text content)
{
    return whole_file_replace_by(path, write_text, &content);
}
