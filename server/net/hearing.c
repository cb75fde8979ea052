#include "server/net/hearing.h"

#include "server/games/expiry.h"
#include "server/net/connection.h"
#include "server/net/listener.h"

/* It takes this many polls to be sure that all has been read. A listener's queue is emptied a part
 * at a time. And a poll leaves sockets out when libev's array is full, which then doubles. */
enum { DOUBLINGS = 16, POLLS = LISTEN_BACKLOG / ACCEPTS_AT_A_TIME + DOUBLINGS };

#define TIME_OWED (4 * TURN_TIME)

void hearing_set_up(struct server *server)
{
    struct hearing *hearing = &server->hearing;
    *hearing = (struct hearing){.heard_until = server->referee.now, .began_at = NEVER};
    list_init(&hearing->owed);
    server->referee.table.heard_until = &hearing->heard_until;
}

static void owe_time(struct hearing *hearing, const struct list *lane)
{
    for (struct list *node = lane->next; node != lane; node = node->next) {
        struct connection *connection = OWNER_OF(node, struct connection, in_work);
        connection->time_owed = TIME_OWED;
        list_append(&hearing->owed, &connection->in_owed);
    }
}

void hearing_go_on(struct server *server)
{
    struct hearing *hearing = &server->hearing;
    if (hearing->began_at == NEVER) {
        if (expiry_deadline(&server->referee.table) <= server->referee.now) {
            hearing->began_at = server->referee.now;
            hearing->polls_left = POLLS;
        }
    } else if (hearing->polls_left > 0) {
        if (--hearing->polls_left == 0) {
            for (int i = 0; i < LANE_COUNT; i++)
                owe_time(hearing, &server->lanes[i].connections);
        }
    } else if (list_is_empty(&hearing->owed)) {
        hearing->heard_until = hearing->began_at;
        hearing->began_at = NEVER;
    }
}
