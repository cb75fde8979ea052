#include "server/store/paths.h"

#include "protocol/base/base.h"
#include "server/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const companions[] = {"-wal", "-shm", "-journal"};

struct path path_with(const char *name, const char *suffix)
{
    struct path path;
    if (snprintf(path.text, sizeof path.text, "%s%s", name, suffix) < 0)
        path.text[0] = '\0';
    return path;
}

struct path path_folder(const char *name)
{
    struct path folder = path_with(name, "");
    char *slash = strrchr(folder.text, '/');
    if (slash)
        slash[slash == folder.text] = '\0';
    return folder;
}

struct path path_as_uri(const char *name)
{
    struct path uri = {"file://"};
    for (size_t end = strlen(uri.text); *name != '\0' && end + 4 < sizeof uri.text; name++)
        end += (size_t)snprintf(uri.text + end, 4, strchr("%?#", *name) ? "%%%02x" : "%c", *name);
    return uri;
}

static struct path path_in(const char *folder, const char *name)
{
    const char *slash = strcmp(folder, "/") == 0 ? "" : "/";
    return name[0] == '/' ? path_with(name, "") : path_with(path_with(folder, slash).text, name);
}

bool path_make_absolute(const char *name, struct path *absolute)
{
    char folder[PATH_MAX] = "";
    if (name[0] != '/' && !getcwd(folder, sizeof folder))
        return false;
    *absolute = path_in(folder, name);
    return true;
}

bool path_resolve(const char *name, struct path *real)
{
    struct path absolute;
    if (!path_make_absolute(name, &absolute))
        return false;
    if (realpath(absolute.text, real->text))
        return true;
    char folder[PATH_MAX];
    if (errno != ENOENT || !realpath(path_folder(absolute.text).text, folder))
        return false;
    char target[PATH_MAX] = "";
    if (readlink(absolute.text, target, sizeof target - 1) > 0)
        return path_resolve(path_in(folder, target).text, real);
    *real = path_in(folder, strrchr(absolute.text, '/') + 1);
    return true;
}

bool path_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && file_is_same(&first, &second));
}

bool path_is_part_of(const char *name, const char *data)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        if (path_is_same(name, path_with(data, companions[i]).text))
            return true;
    }
    return path_is_same(name, data);
}

bool path_has_log(const char *name)
{
    struct stat log;
    return stat(path_with(name, "-wal").text, &log) == 0 && log.st_size > 0;
}

bool path_link_with_logs(const char *name, const char *second)
{
    static const char *const parts[] = {"-wal", "-journal", ""};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (link(path_with(name, parts[i]).text, path_with(second, parts[i]).text) != 0 &&
            errno != ENOENT)
            return false;
    }
    return true;
}

bool path_remove_companions(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        if (unlink(path_with(name, companions[i]).text) != 0 && errno != ENOENT)
            return false;
    }
    return true;
}

bool path_sync_folder(const char *name)
{
    int folder = open(path_folder(name).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && file_sync(folder);
    if (folder >= 0)
        close(folder);
    return synced;
}
