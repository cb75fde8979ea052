/* The names of a data file and of the files that SQLite keeps beside it. */
#ifndef SERVER_STORE_PATHS_H
#define SERVER_STORE_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

enum { OWNER_ONLY = 0600 };

/* Longer than the system takes, so that a name that was cut short fails and names no other file. */
struct path {
    char text[PATH_MAX + 32];
};

struct path path_with(const char *name, const char *suffix);

/* The folder that an absolute path lies in. */
struct path path_folder(const char *name);

/* A file: URI for an absolute path. */
struct path path_as_uri(const char *name);

/* Follows no link. Like the next, it sets errno when it is false. */
bool path_make_absolute(const char *name, struct path *absolute);

/* Follows every link. The file need not exist, but its folder must. */
bool path_resolve(const char *name, struct path *real);

bool path_is_same(const char *a, const char *b);

/* Whether `name` is the data file at `data`, a link to it, or one of the files beside it. `data`
 * must have been resolved, and so must `name` unless it exists. */
bool path_is_part_of(const char *name, const char *data);

/* Whether a write-ahead log with something in it stands beside this file. */
bool path_has_log(const char *name);

/* Gives a second name to the file, and to the log or journal beside it, as far as they exist. */
bool path_link_with_logs(const char *name, const char *second);

/* Removes the files that SQLite keeps beside this one. */
bool path_remove_companions(const char *name);

/* Waits until the folder that this absolute path lies in is on the disk. */
bool path_sync_folder(const char *name);

#endif
