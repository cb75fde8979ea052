#include "clients/arena/path_list.h"

#include "protocol/base/base.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct file_path path_printf(const char *format, ...)
{
    struct file_path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= PATH_MAX)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

struct file_path path_from(const char *folder, const char *name)
{
    if (name[0] == '/')
        return path_printf("%s", name);
    return path_printf("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

const char *path_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct file_path path_parent(const char *path)
{
    int length = (int)(path_last_name(path) - path) - 1;
    return length > 0 ? path_printf("%.*s", length, path) : path_printf("/");
}

struct file_path path_resolved(const char *path)
{
    struct file_path real;
    return realpath(path, real.text) ? real : path_in_resolved_folder(path);
}

struct file_path path_in_resolved_folder(const char *path)
{
    struct file_path folder = path_parent(path);
    folder = path_resolved(folder.text);
    const char *name = path_last_name(path);
    return name[0] ? path_from(folder.text, name) : folder;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

bool path_is_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

bool path_is_link(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
}

bool path_list_has(const struct path_list *list, const char *path)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->paths[i], path) == 0)
            return true;
    return false;
}

bool path_list_add(struct path_list *list, const char *path)
{
    if (path_list_has(list, path))
        return false;
    char **paths = realloc(list->paths, ((size_t)list->count + 1) * sizeof *paths);
    char *copy = strdup(path);
    if (!paths || !copy)
        errx(EXIT_USAGE, "out of memory");
    list->paths = paths;
    list->paths[list->count++] = copy;
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void path_list_sort(struct path_list *list)
{
    if (list->count > 0)
        qsort(list->paths, (size_t)list->count, sizeof *list->paths, compare_paths);
}

void path_list_free(struct path_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct path_list){0};
}
