#include "protocol/base/state_folder.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes each folder on the way to the file. */
static bool make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, S_IRWXU) != 0 && errno != EEXIST) {
            warn("cannot make the folder %s, to keep games in", path);
            return false;
        }
    }
    return true;
}

bool state_folder_path(const char *name, char path[PATH_MAX])
{
    /* The XDG specification says to ignore a path that is not absolute. */
    const char *state = getenv("XDG_STATE_HOME");
    bool has_state = state && state[0] == '/';
    const char *top = has_state ? state : getenv("HOME");
    if (!top || top[0] != '/') {
        warnx("neither XDG_STATE_HOME nor HOME names a folder to keep games in");
        return false;
    }
    if (snprintf(path, PATH_MAX, "%s%s/gridfire/%s", top, has_state ? "" : "/.local/state", name) >=
        PATH_MAX) {
        warnx("the folder to keep games in has too long a name");
        return false;
    }
    return make_folders(path);
}
