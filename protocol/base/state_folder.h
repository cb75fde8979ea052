/* Where both programs keep games when they are told no other place. */
#ifndef PROTOCOL_BASE_STATE_FOLDER_H
#define PROTOCOL_BASE_STATE_FOLDER_H

#include <limits.h>
#include <stdbool.h>

/* Writes the path of the file `name` in $XDG_STATE_HOME/gridfire, or ~/.local/state/gridfire, and
 * makes that folder for its owner alone. False, after a message on stderr, if it cannot. */
bool state_folder_path(const char *name, char path[PATH_MAX]);

#endif
