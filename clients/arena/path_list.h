/* Paths, and lists of them. They are made before a run starts, so want of memory ends the program.
 */
#ifndef CLIENTS_ARENA_PATH_LIST_H
#define CLIENTS_ARENA_PATH_LIST_H

#include "protocol/base/base.h"

#include <limits.h>

struct file_path {
    char text[PATH_MAX];
};

/* Starts zeroed, and owns its strings. */
struct path_list {
    char **paths;
    int count;
};

/* Empty, which names no file, if it would be too long. */
struct file_path path_printf(const char *format, ...) PRINTF_LIKE(1, 2);

/* `name` as seen from `folder`. */
struct file_path path_from(const char *folder, const char *name);

/* The folder of an absolute path. */
struct file_path path_parent(const char *path);
const char *path_last_name(const char *path);

/* An absolute path with no links, as far as it exists. The second leaves a final link alone. */
struct file_path path_resolved(const char *path);
struct file_path path_in_resolved_folder(const char *path);

/* Whether `path` is `folder` or lies below it, by their text. */
bool path_is_within(const char *path, const char *folder);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
bool path_is_link(const char *path);

/* False if it was there already. */
bool path_list_add(struct path_list *list, const char *path);
bool path_list_has(const struct path_list *list, const char *path);

/* Puts each folder before all that it holds. */
void path_list_sort(struct path_list *list);
void path_list_free(struct path_list *list);

#endif
