#include "server/net/turns.h"

enum { GROUP_SIZE = 25 };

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

void turns_take(struct server *server, struct connection *connection)
{
    connection_run(server, connection);
    list_append(&server->unsettled, &connection->in_work);
}

void turns_serve(struct server *server)
{
    server->arrival_count = 0;
    for (struct list *first; (first = list_first(&server->arrivals));) {
        server_now(server);
        turns_take(server, OWNER_OF(first, struct connection, in_work));
    }
    turns_settle(server);
}

/* Several connections are read, then run, then written. That keeps each kind of work in the
 * processor's caches, and wakes a busy client less often. */
void turns_receive(struct server *server, struct connection *connection)
{
    size_t kept = input_unread(&connection->input);
    enum read_result result =
        input_read(&connection->input, &server->input_blocks, connection->watcher.fd);
    if (result == READ_FAILED) {
        connection_destroy(server, connection);
        return;
    }
    server->referee.counters.bytes_in += input_unread(&connection->input) - kept;
    connection->peer_closed = result == READ_CLOSED;
    opponents_note_input(&server->referee.opponents);
    list_append(&server->arrivals, &connection->in_work);
    if (++server->arrival_count == GROUP_SIZE)
        turns_serve(server);
}

void turns_resume(struct server *server)
{
    opponents_note_input(&server->referee.opponents);
    micros until = server->clock_read_at + TURN_TIME;
    while (!list_is_empty(&server->runnable) && server_real_time(server) < until)
        turns_take(server, OWNER_OF(server->runnable.next, struct connection, in_work));
}
