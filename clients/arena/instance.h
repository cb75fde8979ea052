/* A running copy of a bot, with its own link to the referee. Between its games it waits in a pool,
 * so a bot is started once, however many others take their turns in between. */
#ifndef CLIENTS_ARENA_INSTANCE_H
#define CLIENTS_ARENA_INSTANCE_H

#include "clients/arena/bot_process.h"
#include "clients/arena/server_link.h"
#include "clients/arena/tournament.h"
#include "protocol/wire/framer.h"

/* How long a bot has to exit once its input is closed. */
#define EXIT_GRACE (5 * SECOND)

struct instance {
    struct instance *next_idle;
    int bot; /* an index into the tournament's */
    struct bot_process process;
    struct server_link link;
    bool has_spoken; /* it has sent a command */
    bool has_played; /* it has finished a game */
    struct buffer to_bot;
    char from_bot[4096];
    struct text unread; /* in `from_bot` */
    struct framer framer;
    char line[LINE_LIMIT];
};

/* Starts zeroed. */
struct pool {
    struct instance *idle[BOT_LIMIT];
    int count;
    struct instance *leaving[2 * JOB_LIMIT]; /* dismissed, the earliest first */
    int leaving_count;
};

/* One with no process yet. It exits if memory is short. */
struct instance *instance_new(int bot);

void instance_close(struct instance *instance, micros grace);

/* NULL if the bot has none that is idle. */
struct instance *pool_take(struct pool *pool, int bot);

/* Keeps it if it still runs; but with `most` in the pool, only if its bot has no other. */
void pool_put(struct pool *pool, struct instance *instance, int most);

/* Dismisses it, and waits for the earliest one only if over `most` are leaving, so that a bot which
 * is slow to save does not hold the other jobs up. */
void pool_retire(struct pool *pool, struct instance *instance, int most);

/* Gives all of them the same `grace` to exit, at once. */
void pool_close(struct pool *pool, micros grace);

#endif
