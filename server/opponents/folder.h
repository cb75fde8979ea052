/* The NAME.conf files of the --opponents folder, whatever the letter case of their names. The
 * folder is read again only when it has changed, so no client can make the server search it. */
#ifndef SERVER_OPPONENTS_FOLDER_H
#define SERVER_OPPONENTS_FOLDER_H

#include "server/opponents/config_file.h"

/* How many of a folder's entries are looked at. */
enum { FOLDER_LIMIT = 20000 };

/* Starts zeroed, but for its path. */
struct folder {
    const char *path;
    struct folder_entry *entries; /* in order of their names */
    size_t count;
    struct stat status; /* when it was read */
    bool is_settled;    /* any change since then shows in its status */
};

/* Calls `visit` once for each name, in alphabetical order. May release `spare`. */
void folder_list(struct folder *folder, struct spare_fd *spare,
                 void (*visit)(void *context, const struct name *name), void *context);

/* As config_file_read. Links are refused, so that no name reaches outside the folder. */
const char *folder_read(struct folder *folder, const struct name *name, struct config_file *file,
                        struct spare_fd *spare);

void folder_close(struct folder *folder);

#endif
