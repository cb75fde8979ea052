#include "server/net/connections.h"

#include "server/net/connection.h"

#include <stdlib.h>
#include <unistd.h>

enum { GROUP_SIZE = 25, EXPIRIES_AT_A_TIME = 32 };
#define SHUTDOWN_SENTENCE "the server is stopping; connect again later"
#define FULL_SENTENCE "the server has no room for another connection; try again later"

static struct connection *first_in(const struct server *server, enum queue which)
{
    struct list *first = list_first(&server->queues[which].connections);
    return first ? OWNER_OF(first, struct connection, in_queue) : NULL;
}

void connections_settle(struct server *server)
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

void connections_commit(struct server *server)
{
    if (referee_commit(&server->referee)) {
        release(server, &server->parked);
        release(server, &server->held);
    }
    for (struct list *first; (first = list_first(&server->held));)
        connection_park(server, OWNER_OF(first, struct connection, in_work));
}

void connection_wake(void *server, struct session *session)
{
    struct connection *connection = OWNER_OF(session, struct connection, session);
    list_append(&((struct server *)server)->unsettled, &connection->in_work);
}

bool connection_has_left(struct session *session)
{
    const struct connection *connection = OWNER_OF(session, struct connection, session);
    return connection->peer_closed ||
           (intake_is_full(&connection->intake) && socket_is_closing(connection->watcher.fd));
}

static void take_turn(struct server *server, struct connection *connection)
{
    connection_run(server, connection);
    list_append(&server->unsettled, &connection->in_work);
}

void connections_serve(struct server *server)
{
    server->arrival_count = 0;
    for (struct list *first; (first = list_first(&server->arrivals));) {
        server_now(server);
        take_turn(server, OWNER_OF(first, struct connection, in_work));
    }
    connections_settle(server);
}

/* Several connections are read, then run, then written. That keeps each kind of work in the
 * processor's caches, and wakes a busy client less often. */
static void receive(struct server *server, struct connection *connection)
{
    enum read_result result = intake_read(&connection->intake, connection->watcher.fd);
    if (result == READ_FAILED) {
        connection_destroy(server, connection);
        return;
    }
    connection->peer_closed = result == READ_CLOSED;
    roster_note_input(&server->referee.roster);
    list_append(&server->arrivals, &connection->in_work);
    if (++server->arrival_count == GROUP_SIZE)
        connections_serve(server);
}

static void on_ready(struct ev_loop *loop, ev_io *watcher, int events)
{
    struct server *server = ev_userdata(loop);
    struct connection *connection = OWNER_OF(watcher, struct connection, watcher);
    server_now(server);
    if (connection->queue == QUEUE_DRAINING) {
        if (!socket_discard_input(watcher->fd))
            connection_destroy(server, connection);
    } else if (events & EV_WRITE) {
        connection_settle(server, connection);
    } else {
        receive(server, connection);
    }
}

static void log_refusal(struct server *server, const char *reason)
{
    log_throttled(&server->full_log, server_now(server), "turned a client away: %s", reason);
}

/* For a socket that is to be closed at once. */
static void say_last_words(int socket, const char *line)
{
    send(socket, line, strlen(line), MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    socket_discard_input(socket);
}

void connection_turn_away(struct server *server, int socket, const char *reason)
{
    log_refusal(server, reason);
    say_last_words(socket, "ERR full " FULL_SENTENCE "\n");
    close(socket);
}

/* Connections that are only closing must not use up the descriptors of those that play. */
static void limit_closing_sockets(struct server *server)
{
    struct connection *oldest = first_in(server, QUEUE_DRAINING);
    if (oldest && server->open_sockets >= server->settings.max_connections + CLOSING_ALLOWANCE) {
        socket_discard_input(oldest->watcher.fd);
        connection_destroy(server, oldest);
    }
}

void connection_open(struct server *server, int socket)
{
    limit_closing_sockets(server);
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        connection_turn_away(server, socket, "no memory is left");
        return;
    }
    server_now(server);
    server->open_sockets++;
    ev_io_init(&connection->watcher, on_ready, socket, 0);
    list_init(&connection->in_queue);
    list_init(&connection->in_work);
    session_start(&connection->session, &server->referee);
    if (server->referee.settings.verbose)
        log_line("client %u: connected from %s", connection->session.number,
                 socket_remote_end(socket).both);
    if (server->referee.sessions <= server->settings.max_connections) {
        connection_settle(server, connection);
        return;
    }
    log_refusal(server, "--max-connections is reached");
    buffer_free(&connection->session.reply.out); /* no welcome for one who cannot stay */
    connection_dismiss(server, connection, ERR_FULL, FULL_SENTENCE);
}

void connections_resume(struct server *server)
{
    micros until = server->referee.now + TURN_TIME;
    while (!list_is_empty(&server->runnable) && server_now(server) < until)
        take_turn(server, OWNER_OF(server->runnable.next, struct connection, in_work));
}

static struct connection *next_to_expire(const struct server *server)
{
    struct connection *next = NULL;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        struct connection *first = first_in(server, queue);
        if (first && (!next || first->deadline < next->deadline))
            next = first;
    }
    return next;
}

micros connections_deadline(const struct server *server)
{
    const struct connection *next = next_to_expire(server);
    return next ? next->deadline : NEVER;
}

/* A socket turns writable only when much of its buffer is free, which a slow reader may take longer
 * to bring about. What went out just as the stall began does not count. */
static bool still_reads(const struct server *server, const struct connection *connection)
{
    return socket_milliseconds_since_sending(connection->watcher.fd) * MILLISECOND <
           server->settings.stall_timeout - SECOND / 2;
}

static void expire(struct server *server, struct connection *connection)
{
    if (connection->queue == QUEUE_IDLE) {
        connection_dismiss(
            server, connection, ERR_IDLE,
            "nothing came for too long; connect again, and RESUME your game by its id");
        return;
    }
    bool stalled = connection->queue == QUEUE_STALLED && !connection->session.unsaved;
    if (stalled && still_reads(server, connection)) {
        connection_enqueue(server, connection, QUEUE_STALLED);
        return;
    }
    if (stalled)
        log_throttled(&server->drop_log, server->referee.now,
                      "dropped a client that does not read its replies");
    connection_destroy(server, connection);
}

void connections_expire(struct server *server)
{
    for (int i = 0; i < EXPIRIES_AT_A_TIME && connections_deadline(server) <= server->referee.now;
         i++)
        expire(server, next_to_expire(server));
}

void connections_dismiss_all(struct server *server)
{
    struct list everyone;
    list_init(&everyone);
    for (enum queue queue = 0; queue < QUEUE_DRAINING; queue++) {
        while (first_in(server, queue))
            list_append(&everyone, &first_in(server, queue)->in_queue);
    }
    while (!list_is_empty(&everyone)) {
        struct connection *connection = OWNER_OF(everyone.next, struct connection, in_queue);
        connection_enqueue(server, connection, QUEUE_IDLE);
        connection_dismiss(server, connection, ERR_SHUTDOWN, SHUTDOWN_SENTENCE);
    }
}

void connections_destroy_all(struct server *server)
{
    /* Their replies tell of changes that were never stored, so they get only this. */
    for (struct list *node = server->parked.next; node != &server->parked; node = node->next)
        say_last_words(OWNER_OF(node, struct connection, in_work)->watcher.fd,
                       "ERR shutdown " SHUTDOWN_SENTENCE "\n");
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        while (first_in(server, queue))
            connection_destroy(server, first_in(server, queue));
    }
}
