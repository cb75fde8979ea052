/* Counts what each client address has in use, so that none takes all that there is. */
#include "server/games/games.h"

#include <search.h>
#include <stdlib.h>

/* A quota begins with its address, so either can stand for the other here. */
static int by_address(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct client_address));
}

struct quota *quotas_connect(struct quotas *quotas, const struct client_address *address)
{
    struct quota **known = tfind(address, &quotas->tree, by_address);
    if (known)
        return quota_take(*known, RESOURCE_CONNECTIONS);
    struct quota *quota = malloc(sizeof *quota);
    if (quota)
        *quota = (struct quota){.address = *address, .table = quotas};
    if (quota && tsearch(quota, &quotas->tree, by_address))
        return quota_take(quota, RESOURCE_CONNECTIONS);
    free(quota);
    return NULL;
}

bool quota_allows(const struct quota *quota, enum resource resource, int change)
{
    int64_t limit = quota ? quota->table->limits[resource] : 0;
    return limit == 0 || (int64_t)quota->used[resource] + change <= limit;
}

struct quota *quota_take(struct quota *quota, enum resource resource)
{
    if (quota)
        quota->used[resource]++;
    return quota;
}

void quota_give_back(struct quota **kept, enum resource resource)
{
    struct quota *quota = *kept;
    if (!quota)
        return;
    *kept = NULL;
    quota->used[resource]--;
    if (quota->used[RESOURCE_CONNECTIONS] == 0 && quota->used[RESOURCE_GAMES] == 0) {
        tdelete(quota, &quota->table->tree, by_address);
        free(quota);
    }
}
