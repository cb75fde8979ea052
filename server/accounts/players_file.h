/* The file of --players: a line for each player, NAME KEY [admin]. */
#ifndef SERVER_ACCOUNTS_PLAYERS_FILE_H
#define SERVER_ACCOUNTS_PLAYERS_FILE_H

#include "server/accounts/accounts.h"

struct players_file {
    struct account *sorted; /* the caller's to free, either way */
    size_t count;
    bool is_exposed;     /* others than its owner can read it */
    int line;            /* of the problem; 0 if that is with the whole file */
    const char *problem; /* NULL if there is none. It quotes nothing, as any word may be a key. */
};

struct players_file players_file_parse(struct text content);
struct players_file players_file_read(const char *path);

#endif
