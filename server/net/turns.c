#include "server/net/turns.h"

enum { GROUP_SIZE = 25, FEW_IN_A_LANE = 16 };

/* In each turn of the loop, those that have just been read get this long, and so do the lanes. */
#define LOOP_TIME (4 * MILLISECOND)

void turns_settle(struct server *server)
{
    for (struct list *first; (first = list_first(&server->unsettled));)
        connection_settle(server, OWNER_OF(first, struct connection, in_work));
}

static void release(struct server *server, struct list *list)
{
    for (struct list *first; (first = list_first(list));) {
        struct connection *connection = OWNER_OF(first, struct connection, in_work);
        connection->session.unsaved = false;
        connection_settle(server, connection);
    }
}

void turns_commit(struct server *server)
{
    if (referee_commit(&server->referee)) {
        release(server, &server->parked);
        release(server, &server->held);
    }
    for (struct list *first; (first = list_first(&server->held));)
        connection_park(server, OWNER_OF(first, struct connection, in_work));
}

void turns_wake(void *server, struct session *session)
{
    struct connection *connection = OWNER_OF(session, struct connection, session);
    list_append(&((struct server *)server)->unsettled, &connection->in_work);
}

bool turns_has_left(struct session *session)
{
    const struct connection *connection = OWNER_OF(session, struct connection, session);
    return connection->peer_closed || (input_is_full(&connection->input) &&
                                       socket_peer_state(connection->watcher.fd) != PEER_OPEN);
}

void turns_each_session(void *server, void (*visit)(void *argument, struct session *session),
                        void *argument)
{
    const struct timeout_queue *queues = ((struct server *)server)->queues;
    for (const struct timeout_queue *queue = queues; queue < queues + QUEUE_COUNT; queue++) {
        for (struct list *node = queue->connections.next; node != &queue->connections;
             node = node->next) {
            struct session *session = &OWNER_OF(node, struct connection, in_queue)->session;
            if (!session->ended)
                visit(argument, session);
        }
    }
}

void turns_add_address(struct session *session, struct buffer *out)
{
    const struct connection *connection = OWNER_OF(session, struct connection, session);
    struct endpoint end = socket_remote_end(connection->watcher.fd);
    size_t length = strcspn(end.host, "%?"); /* without an IPv6 zone */
    buffer_append(out, length > 0 ? end.host : "-", length > 0 ? length : 1);
}

void turns_take(struct server *server, struct connection *connection, const struct lane *lane)
{
    connection_run(server, connection, lane);
    list_append(&server->unsettled, &connection->in_work);
}

static bool must_join_lane(struct server *server, const struct connection *connection)
{
    if (!connection_has_work(connection))
        return false;
    return server->clock_read_at >= server->woke_at + LOOP_TIME ||
           (server->lanes_in_use &&
            !list_is_empty(&connection_lane(server, connection)->connections));
}

void turns_serve(struct server *server)
{
    server->arrival_count = 0;
    server_now(server);
    for (struct list *first; (first = list_first(&server->arrivals));) {
        struct connection *connection = OWNER_OF(first, struct connection, in_work);
        if (must_join_lane(server, connection))
            list_append(&server->unsettled, first);
        else
            turns_take(server, connection, NULL);
    }
    turns_settle(server);
}

/* Several connections are read, then run, then written. That keeps each kind of work in the
 * processor's caches, and wakes a busy client less often. */
void turns_receive(struct server *server, struct connection *connection)
{
    bool has_place = connection_has_work(connection);
    size_t kept = input_unread(&connection->input);
    enum read_result result =
        input_read(&connection->input, &server->input_blocks, connection->watcher.fd);
    if (result == READ_NO_MEMORY) {
        connection_drop_for_memory(server, connection);
        return;
    }
    if (result == READ_FAILED && !has_place) {
        connection_destroy(server, connection);
        return;
    }
    server->referee.counters.bytes_in += input_unread(&connection->input) - kept;
    connection->peer_closed = result == READ_CLOSED;
    opponents_note_input(&server->referee.opponents);
    if (has_place) {
        if (result != READ_OK || input_is_full(&connection->input))
            connection_watch(server, connection, 0);
        return;
    }
    list_append(&server->arrivals, &connection->in_work);
    if (++server->arrival_count == GROUP_SIZE)
        turns_serve(server);
}

static bool is_crowded(const struct list *waiting)
{
    int count = 0;
    for (const struct list *node = waiting->next; node != waiting && count <= FEW_IN_A_LANE;
         node = node->next)
        count++;
    return count > FEW_IN_A_LANE;
}

/* The last to come has a turn too, since a crowd whose cost is not yet known can fill a lane that
 * is meant for quick commands. The first has one however short the time, so that all move up. */
static void serve_lane(struct server *server, struct lane *lane, micros time)
{
    struct list *waiting = &lane->connections;
    micros until = server->clock_read_at + time;
    /* Ending a turn at another verb would cost a client that mixes them a commit for each move,
     * which is worth it only in a crowd. */
    const struct lane *bound = is_crowded(waiting) ? lane : NULL;
    if (waiting->previous != waiting->next)
        turns_take(server, OWNER_OF(waiting->previous, struct connection, in_work), bound);
    for (struct list *first; (first = list_first(waiting));) {
        turns_take(server, OWNER_OF(first, struct connection, in_work), bound);
        if (server->clock_read_at >= until)
            return;
    }
}

void turns_serve_lanes(struct server *server)
{
    if (!server->lanes_in_use)
        return;
    opponents_note_input(&server->referee.opponents);
    server_now(server);
    int in_use = 0;
    for (int i = 0; i < LANE_COUNT; i++)
        in_use += !list_is_empty(&server->lanes[i].connections);
    server->lanes_in_use = false;
    for (int i = 0; i < LANE_COUNT && in_use > 0; i++) {
        serve_lane(server, &server->lanes[i], LOOP_TIME / in_use);
        server->lanes_in_use |= !list_is_empty(&server->lanes[i].connections);
    }
}
