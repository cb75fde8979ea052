#include "server/games/rooms.h"

#include <stdlib.h>

enum { NO_SHOWS_AT_A_TIME = 64 };

void rooms_open(struct rooms *rooms, struct table *table)
{
    rooms->table = table;
    list_init(&rooms->by_deadline);
    for (size_t i = 0; i < COUNT_OF(rooms->by_name); i++)
        list_init(&rooms->by_name[i]);
}

static struct list *bucket_of(struct rooms *rooms, const struct name *room)
{
    return &rooms->by_name[name_hash(room) % COUNT_OF(rooms->by_name)];
}

static bool accepts(const struct room_request *one, const struct room_request *other)
{
    return one->against.text[0] == '\0' || strcmp(one->against.text, other->name.text) == 0;
}

static bool suit_each_other(const struct room_request *one, const struct room_request *other)
{
    return strcmp(one->room.text, other->room.text) == 0 && accepts(one, other) &&
           accepts(other, one);
}

struct player *rooms_find_partner(struct rooms *rooms, const struct room_request *request)
{
    struct list *bucket = bucket_of(rooms, &request->room);
    for (struct list *node = bucket->next; node != bucket;) {
        const struct waiter *waiter = waiter_at(node);
        node = node->next;
        if (!suit_each_other(&waiter->request, request))
            continue;
        if (!rooms->has_left(waiter->player))
            return waiter->player;
        rooms_give_up(rooms, waiter->player);
    }
    return NULL;
}

bool rooms_wait(struct rooms *rooms, struct player *player, const struct room_request *request)
{
    return rooms_wait_in(rooms, bucket_of(rooms, &request->room), player, request);
}

bool rooms_wait_in(struct rooms *rooms, struct list *queue, struct player *player,
                   const struct room_request *request)
{
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return false;
    *waiter = (struct waiter){.player = player, .request = *request, .since = *rooms->table->now};
    if (!start_replaces_own(player))
        waiter->quota = quota_take(player->quota, RESOURCE_GAMES);
    list_init(&waiter->in_queue);
    list_init(&waiter->patience.node);
    list_append(queue, &waiter->in_queue);
    timed_schedule(&rooms->by_deadline, &waiter->patience, *rooms->table->now + request->patience);
    player->waiter = waiter;
    return true;
}

bool rooms_pair(struct rooms *rooms, struct player *partner, struct player *player,
                const struct room_request *request)
{
    struct game *game = start_prepare_match(rooms->table, &partner->waiter->request, request);
    if (!game)
        return false;
    rooms_leave(partner);
    start_game(rooms->table, game, (struct player *[]){partner, player}, player);
    return true;
}

void rooms_leave(struct player *player)
{
    struct waiter *waiter = player->waiter;
    if (!waiter)
        return;
    list_remove(&waiter->in_queue);
    list_remove(&waiter->patience.node);
    quota_give_back(&waiter->quota, RESOURCE_GAMES);
    free(waiter);
    player->waiter = NULL;
}

void rooms_give_up(struct rooms *rooms, struct player *player)
{
    if (!player->waiter)
        return;
    struct room_request request = player->waiter->request;
    rooms_leave(player);
    listeners_tell(&rooms->table->listeners,
                   &(struct event){EVENT_NO_SHOW, NULL, player, &request});
}

micros rooms_deadline(const struct rooms *rooms)
{
    return timed_next_deadline(&rooms->by_deadline);
}

void rooms_tick(struct rooms *rooms)
{
    for (int i = 0; i < NO_SHOWS_AT_A_TIME && rooms_deadline(rooms) <= *rooms->table->now; i++) {
        struct timed *due = timed_first(&rooms->by_deadline);
        rooms_give_up(rooms, OWNER_OF(due, struct waiter, patience)->player);
    }
}
