#include "server/opponents/folder.h"

#include "protocol/base/base.h"
#include "server/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define SUFFIX ".conf"

struct folder_entry {
    struct name name;
    char file[NAME_LIMIT + sizeof SUFFIX];
};

static bool take_entry(const struct dirent *found, struct folder_entry *entry)
{
    size_t length = strlen(found->d_name);
    size_t stem = length - strlen(SUFFIX);
    if (found->d_type == DT_DIR || length <= strlen(SUFFIX) ||
        !text_is(text_of(found->d_name + stem), SUFFIX) ||
        !text_to_name((struct text){found->d_name, stem}, &entry->name))
        return false;
    memcpy(entry->file, found->d_name, length + 1);
    return true;
}

/* An entry begins with its name. */
static int by_name(const void *a, const void *b)
{
    return strcmp(a, b);
}

static int by_name_and_file(const void *a, const void *b)
{
    const struct folder_entry *one = a;
    const struct folder_entry *other = b;
    int order = by_name(a, b);
    return order != 0 ? order : strcmp(one->file, other->file);
}

static bool read_entries(struct folder *folder, struct spare_fd *spare)
{
    if (!folder->entries) /* only the pages that are used become resident */
        folder->entries = malloc(FOLDER_LIMIT * sizeof *folder->entries);
    if (!folder->entries)
        return false;
    DIR *stream = opendir(folder->path);
    if (!stream && spare_fd_release_for_retry(spare))
        stream = opendir(folder->path);
    if (!stream)
        return false;
    const struct dirent *found = NULL;
    for (int seen = 0; (found = readdir(stream)) && seen < FOLDER_LIMIT;) {
        seen += found->d_name[0] != '.';
        folder->count += take_entry(found, &folder->entries[folder->count]);
    }
    closedir(stream);
    if (found)
        log_throttled(LEVEL_WARNING,
                      "%s has over %d files; the rest are not listed, and are found only if their "
                      "names are in lower case",
                      folder->path, FOLDER_LIMIT);
    qsort(folder->entries, folder->count, sizeof *folder->entries, by_name_and_file);
    return true;
}

static micros time_of(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec / 1000;
}

/* A second change within one step of the file system's clock would leave the status as it is. Some
 * count in steps of two seconds. */
static bool is_settled(const struct stat *status)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    micros step = file_changed_at(status).tv_nsec == 0 ? 2 * SECOND : 20 * MILLISECOND;
    return llabs(time_of(now) - time_of(file_changed_at(status))) > step;
}

static void refresh(struct folder *folder, struct spare_fd *spare)
{
    const struct stat *was = &folder->status;
    struct stat is = {0};
    bool exists = stat(folder->path, &is) == 0;
    if (exists && folder->is_settled && file_is_same(&is, was) &&
        time_of(file_changed_at(&is)) == time_of(file_changed_at(was)))
        return;
    folder->status = is;
    folder->count = 0;
    bool settled = is_settled(&is);
    folder->is_settled = exists && read_entries(folder, spare) && settled;
}

void folder_list(struct folder *folder, struct spare_fd *spare,
                 void (*visit)(void *context, const struct name *name), void *context)
{
    refresh(folder, spare);
    for (size_t i = 0; i < folder->count; i++) {
        if (i == 0 || by_name(&folder->entries[i - 1], &folder->entries[i]) != 0)
            visit(context, &folder->entries[i].name);
    }
}

static const char *find_in_any_case(struct folder *folder, const struct name *name,
                                    struct spare_fd *spare)
{
    refresh(folder, spare);
    const struct folder_entry *entry =
        folder->count > 0 ? bsearch(name, folder->entries, folder->count, sizeof *entry, by_name)
                          : NULL;
    while (entry && entry > folder->entries && by_name(entry - 1, name) == 0)
        entry--;
    return entry ? entry->file : NULL;
}

const char *folder_read(struct folder *folder, const struct name *name, struct config_file *file,
                        struct spare_fd *spare)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" SUFFIX, folder->path, name->text);
    const char *problem = config_file_read(file, path, REFUSE_LINKS, spare);
    if (!problem || errno != ENOENT)
        return problem;
    const char *other_case = find_in_any_case(folder, name, spare);
    errno = ENOENT;
    if (!other_case)
        return problem;
    snprintf(path, sizeof path, "%s/%s", folder->path, other_case);
    return config_file_read(file, path, REFUSE_LINKS, spare);
}

void folder_close(struct folder *folder)
{
    free(folder->entries);
}
