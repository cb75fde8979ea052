/* --backup and --restore. Both replace their target in one step or not at all, refuse a target that
 * is being served, and say on stderr why they fail. */
#ifndef SERVER_STORE_BACKUP_H
#define SERVER_STORE_BACKUP_H

#include <stdbool.h>

/* Writes one whole, private file. `data` may be in use by a server. */
bool store_back_up(const char *data, const char *copy);

/* `can_serve` is given a scratch copy of `copy`, and says whether a server would start on it. */
bool store_restore(const char *data, const char *copy, bool (*can_serve)(const char *path));

#endif
