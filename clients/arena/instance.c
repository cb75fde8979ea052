#include "clients/arena/instance.h"

#include <err.h>
#include <stdlib.h>

struct instance *instance_new(int bot)
{
    struct instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        err(EXIT_NO_SERVER, "cannot start a bot");
    instance->bot = bot;
    instance->unread = text_of("");
    return instance;
}

void instance_close(struct instance *instance, micros grace)
{
    bot_process_stop(&instance->process, grace);
    buffer_free(&instance->to_bot);
    server_link_close(&instance->link);
    free(instance);
}

struct instance *pool_take(struct pool *pool, int bot)
{
    struct instance *instance = pool->idle[bot];
    if (instance) {
        pool->idle[bot] = instance->next_idle;
        pool->count--;
    }
    return instance;
}

void pool_put(struct pool *pool, struct instance *instance, int most)
{
    if (instance->process.supervisor == 0 || (pool->count >= most && pool->idle[instance->bot])) {
        instance_close(instance, EXIT_GRACE);
        return;
    }
    instance->next_idle = pool->idle[instance->bot];
    pool->idle[instance->bot] = instance;
    pool->count++;
}

void pool_retire(struct pool *pool, struct instance *instance, int most)
{
    bot_process_dismiss(&instance->process, EXIT_GRACE);
    pool->leaving[pool->leaving_count++] = instance;
    if (pool->leaving_count <= most)
        return;
    instance_close(pool->leaving[0], EXIT_GRACE);
    memmove(pool->leaving, pool->leaving + 1,
            (size_t)--pool->leaving_count * sizeof(struct instance *));
}

void pool_close(struct pool *pool, micros grace)
{
    for (int bot = 0; bot < BOT_LIMIT; bot++) {
        for (struct instance *next = pool->idle[bot]; next; next = next->next_idle)
            bot_process_dismiss(&next->process, grace);
    }
    for (int bot = 0; bot < BOT_LIMIT; bot++) {
        for (struct instance *next; (next = pool_take(pool, bot));)
            instance_close(next, grace);
    }
    while (pool->leaving_count > 0)
        instance_close(pool->leaving[--pool->leaving_count], EXIT_GRACE);
}
