/* Players who wait for an opponent, in a room or in a league, and how long they will wait. */
#include "server/games/games.h"

#include <stdlib.h>

enum { NO_SHOWS_AT_A_TIME = 64 };

static struct waiter *waiter_in_room(const struct hash_node *node)
{
    return OWNER_OF(node, struct waiter, by_room);
}

static size_t hash_of_waiter(const struct hash_node *node)
{
    return name_hash(&waiter_in_room(node)->request.room);
}

bool rooms_open(struct rooms *rooms, struct table *table)
{
    *rooms = (struct rooms){.table = table};
    list_init(&rooms->by_deadline);
    return hash_open(&rooms->by_name, hash_of_waiter);
}

void rooms_close(struct rooms *rooms)
{
    hash_close(&rooms->by_name, NULL);
}

static bool accepts(const struct room_request *one, const struct room_request *other)
{
    return one->against.text[0] == '\0' || names_match(&one->against, &other->name);
}

static struct waiter *first_to_suit(const struct rooms *rooms, const struct room_request *request)
{
    struct waiter *first = NULL;
    for (const struct hash_node *node = hash_chain(&rooms->by_name, name_hash(&request->room));
         node; node = node->next) {
        struct waiter *waiter = waiter_in_room(node);
        if (names_match(&waiter->request.room, &request->room) &&
            accepts(&waiter->request, request) && accepts(request, &waiter->request) &&
            (!first || waiter->arrival < first->arrival))
            first = waiter;
    }
    return first;
}

struct player *rooms_find_partner(struct rooms *rooms, const struct room_request *request)
{
    struct waiter *waiter = first_to_suit(rooms, request);
    for (; waiter && rooms->has_left(waiter->player); waiter = first_to_suit(rooms, request))
        rooms_give_up(rooms, waiter->player);
    return waiter ? waiter->player : NULL;
}

struct player *rooms_find_other(const struct rooms *rooms, const struct player *player)
{
    const struct name *room = &player->waiter->request.room;
    for (const struct hash_node *node = hash_chain(&rooms->by_name, name_hash(room)); node;
         node = node->next) {
        const struct waiter *waiter = waiter_in_room(node);
        if (waiter->player != player && names_match(&waiter->request.room, room))
            return waiter->player;
    }
    return NULL;
}

bool rooms_wait(struct rooms *rooms, struct player *player, const struct room_request *request)
{
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return false;
    *waiter = (struct waiter){.rooms = rooms,
                              .player = player,
                              .request = *request,
                              .since = *rooms->table->now,
                              .arrival = rooms->arrivals++};
    if (!start_replaces_own(player))
        waiter->quota = quota_take(player->quota, RESOURCE_GAMES);
    list_init(&waiter->in_league);
    list_init(&waiter->patience.node);
    timed_schedule(&rooms->by_deadline, &waiter->patience, waiter->since + request->patience);
    if (!request->is_league)
        hash_add(&rooms->by_name, &waiter->by_room);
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
    if (!waiter->request.is_league)
        hash_remove(&waiter->rooms->by_name, &waiter->by_room);
    list_remove(&waiter->in_league);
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
    table_announce(rooms->table, &(struct event){EVENT_NO_SHOW, NULL, player, &request});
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
