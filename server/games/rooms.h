/* Where players wait for each other. A room is only a name: it holds whoever waits under it. */
#ifndef SERVER_GAMES_ROOMS_H
#define SERVER_GAMES_ROOMS_H

#include "server/games/start.h"

struct waiter {
    struct player *player;
    struct room_request request;
    struct quota *quota;  /* in which the game to come has its place; or NULL */
    struct list in_queue; /* of its room's bucket, or of its league */
    struct timed patience;
    micros since;
    int entrant; /* a league's to use */
};

static inline struct waiter *waiter_at(const struct list *node)
{
    return OWNER_OF(node, struct waiter, in_queue);
}

struct rooms {
    struct table *table;
    /* The owner sets this: whether a waiting player has gone without that being known yet. */
    bool (*has_left)(struct player *player);
    struct list by_deadline;
    struct list by_name[1024];
};

void rooms_open(struct rooms *rooms, struct table *table);

/* Whoever has waited longest for this request, under whatever rules; or NULL. */
struct player *rooms_find_partner(struct rooms *rooms, const struct room_request *request);

/* Both are false, and change nothing, if the system has no memory or no random numbers. */
bool rooms_wait(struct rooms *rooms, struct player *player, const struct room_request *request);
bool rooms_pair(struct rooms *rooms, struct player *partner, struct player *player,
                const struct room_request *request);

/* As rooms_wait, but in a queue from which the caller pairs the players. */
bool rooms_wait_in(struct rooms *rooms, struct list *queue, struct player *player,
                   const struct room_request *request);

/* Stops waiting, with no event. Harmless for a player that does not wait. */
void rooms_leave(struct player *player);

/* Likewise, with EVENT_NO_SHOW. */
void rooms_give_up(struct rooms *rooms, struct player *player);

micros rooms_deadline(const struct rooms *rooms);
void rooms_tick(struct rooms *rooms);

#endif
