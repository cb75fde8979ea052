/* What each client address has in use, so that none takes all there is. */
#ifndef SERVER_GAMES_QUOTA_H
#define SERVER_GAMES_QUOTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum resource { RESOURCE_CONNECTIONS, RESOURCE_GAMES, RESOURCE_COUNT };

struct client_address {
    unsigned char bytes[16];
};

/* It lasts while it has any use. A NULL quota is one with no limits. */
struct quota {
    struct client_address address;
    struct quotas *table;
    uint32_t used[RESOURCE_COUNT];
};

struct quotas {
    uint32_t limits[RESOURCE_COUNT]; /* 0 for none */
    void *tree;
};

/* The last tenth of the server's connections, and of its games, is for addresses that would then
 * have no more than this many. */
enum { QUOTA_FEW = 20 };

/* The part of a limit that any address may use. */
static inline size_t quota_open_share(size_t limit)
{
    return limit - limit / 10;
}

/* Counts a connection from `address`, whatever the limit. NULL if memory is short. */
struct quota *quotas_connect(struct quotas *quotas, const struct client_address *address);

/* Whether the use would be within the limit after `change`. */
bool quota_allows(const struct quota *quota, enum resource resource, int change);

/* Returns `quota`, for the user to keep. */
struct quota *quota_take(struct quota *quota, enum resource resource);

/* Leaves NULL in `*kept`, so a second call is harmless. */
void quota_give_back(struct quota **kept, enum resource resource);

#endif
