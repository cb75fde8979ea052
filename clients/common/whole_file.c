#include "clients/common/whole_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool write_and_close(FILE *file, struct text content, bool sync)
{
    if (!file)
        return false;
    bool written = fwrite(content.start, 1, content.length, file) == content.length &&
                   fflush(file) == 0 && (!sync || fsync(fileno(file)) == 0);
    int error = errno;
    fclose(file);
    errno = error;
    return written;
}

bool whole_file_replace(const char *path, struct text content)
{
    struct stat old;
    char real[PATH_MAX];
    if (stat(path, &old) != 0 || !S_ISREG(old.st_mode) || !realpath(path, real))
        return write_and_close(fopen(path, "we"), content, false);
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", real);
    int file = mkstemp(draft);
    if (file < 0)
        return false;
    fchmod(file, old.st_mode & ACCESSPERMS);
    if (write_and_close(fdopen(file, "w"), content, true) && rename(draft, real) == 0)
        return true;
    int error = errno;
    unlink(draft);
    errno = error;
    return false;
}
