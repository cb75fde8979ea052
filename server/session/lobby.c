#include "server/session/lobby.h"

#include "server/session/games.h"
#include "server/session/match.h"

enum { NO_SHOWS_AT_A_TIME = 64 };

struct waiter {
    struct session *session;
    struct command_options wish;
    struct quota *quota; /* in which the game to come has its place; or NULL */
    struct list in_bucket;
    struct timed patience;
};

void lobby_open(struct lobby *lobby)
{
    list_init(&lobby->by_deadline);
    for (size_t i = 0; i < COUNT_OF(lobby->by_room); i++)
        list_init(&lobby->by_room[i]);
}

static struct list *bucket_of(struct lobby *lobby, const struct name *room)
{
    size_t hash = 0;
    for (const char *c = room->text; *c != '\0'; c++)
        hash = hash * 31 + (unsigned char)*c;
    return &lobby->by_room[hash % COUNT_OF(lobby->by_room)];
}

static bool accepts(const struct command_options *one, const struct command_options *other)
{
    return one->against.text[0] == '\0' || strcmp(one->against.text, other->player.text) == 0;
}

static struct waiter *find_partner(struct lobby *lobby, const struct command_options *wish)
{
    struct list *bucket = bucket_of(lobby, &wish->room);
    for (struct list *node = bucket->next; node != bucket; node = node->next) {
        struct waiter *waiter = OWNER_OF(node, struct waiter, in_bucket);
        if (strcmp(waiter->wish.room.text, wish->room.text) == 0 && accepts(&waiter->wish, wish) &&
            accepts(wish, &waiter->wish))
            return waiter;
    }
    return NULL;
}

static bool begin_waiting(struct session *session, const struct command_options *wish,
                          struct refusal *why)
{
    struct lobby *lobby = &session->referee->lobby;
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    *waiter = (struct waiter){.session = session, .wish = *wish};
    if (!games_replaces_own(session))
        waiter->quota = quota_take(session->quota, RESOURCE_GAMES);
    list_init(&waiter->in_bucket);
    list_init(&waiter->patience.node);
    list_append(bucket_of(lobby, &wish->room), &waiter->in_bucket);
    timed_schedule(&lobby->by_deadline, &waiter->patience,
                   session->referee->now + (micros)wish->wait * SECOND);
    session->waiter = waiter;
    reply_say(&session->reply, "Waiting up to %u seconds for %s to type:", (unsigned)wish->wait,
              wish->against.text[0] != '\0' ? wish->against.text : "another player");
    reply_say(&session->reply, "  NEW battleship room=%s", wish->room.text);
    return true;
}

static void give_up_and_wake(struct session *session)
{
    lobby_give_up(session);
    session_wake(session);
}

bool lobby_enter(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct waiter *partner = find_partner(&session->referee->lobby, options);
    while (partner && session->referee->has_left(partner->session)) {
        give_up_and_wake(partner->session);
        partner = find_partner(&session->referee->lobby, options);
    }
    if (!partner)
        return match_check_room(session, NULL, why) && begin_waiting(session, options, why);
    struct session *first = partner->session;
    if (!match_start((struct session *[]){first, session},
                     (const struct command_options *[]){&partner->wish, options}, why))
        return false;
    lobby_leave(first);
    session_wake(first);
    return true;
}

void lobby_leave(struct session *session)
{
    struct waiter *waiter = session->waiter;
    if (!waiter)
        return;
    list_remove(&waiter->in_bucket);
    list_remove(&waiter->patience.node);
    quota_give_back(&waiter->quota, RESOURCE_GAMES);
    free(waiter);
    session->waiter = NULL;
}

void lobby_give_up(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_NO_SHOW,
                "nobody came to room %s in time; agree on the room's name, and stay connected",
                session->waiter->wish.room.text);
    reply_error(&session->reply, &why);
    lobby_leave(session);
}

micros lobby_deadline(const struct referee *referee)
{
    return timed_next_deadline(&referee->lobby.by_deadline);
}

void lobby_tick(struct referee *referee)
{
    for (int i = 0; i < NO_SHOWS_AT_A_TIME && lobby_deadline(referee) <= referee->now; i++) {
        struct timed *due = timed_first(&referee->lobby.by_deadline);
        give_up_and_wake(OWNER_OF(due, struct waiter, patience)->session);
    }
}
