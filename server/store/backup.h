/* --backup and --restore. Both replace their target in one step or not at all, refuse a target that
 * is being served, and say on stdout what they did, or on stderr why they fail. */
#ifndef SERVER_STORE_BACKUP_H
#define SERVER_STORE_BACKUP_H

#include <stdbool.h>

/* Writes one whole, private file, over nothing but an earlier backup. `data` may be in use by a
 * server. */
bool store_back_up(const char *data, const char *copy);

/* Keeps what it replaces, with its log, under a new name.
 * `can_serve` is given a scratch copy of `copy`, and says whether a server would start on it. */
bool store_restore(const char *data, const char *copy, bool (*can_serve)(const char *path));

#endif
