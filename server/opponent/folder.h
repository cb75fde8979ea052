/* The NAME.conf files of the --opponents folder, whatever the letter case of their names. */
#ifndef SERVER_OPPONENT_FOLDER_H
#define SERVER_OPPONENT_FOLDER_H

#include "server/opponent/config_file.h"

/* Calls `visit` once for each name, in alphabetical order. May release `spare`. */
void folder_list(const char *folder, struct spare *spare,
                 void (*visit)(void *context, const struct name *name), void *context);

/* As config_file_read. Links are refused, so that no name reaches outside the folder. */
const char *folder_read(const char *folder, const struct name *name, struct config_file *file,
                        struct spare *spare);

#endif
