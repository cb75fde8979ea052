#include "server/net/connections.h"

#include "server/net/connection.h"

#include <stdlib.h>
#include <unistd.h>

enum { GROUP_SIZE = 25, EXPIRIES_AT_A_TIME = 32 };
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
    return connection->peer_closed || (input_is_full(&connection->input) &&
                                       socket_peer_state(connection->watcher.fd) != PEER_OPEN);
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
    enum read_result result = input_read(&connection->input, connection->watcher.fd);
    if (result == READ_FAILED) {
        connection_destroy(server, connection);
        return;
    }
    connection->peer_closed = result == READ_CLOSED;
    opponents_note_input(&server->referee.opponents);
    list_append(&server->arrivals, &connection->in_work);
    if (++server->arrival_count == GROUP_SIZE)
        connections_serve(server);
}

static void log_refusal(int socket, const char *reason)
{
    log_throttled("turned a client away: %s (from %s)", reason, socket_remote_end(socket).host);
}

/* For a socket that is to be closed at once. */
static void say_last_words(int socket, struct text line)
{
    send(socket, line.start, line.length, MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    socket_discard_input(socket);
}

void connection_turn_away(int socket, const char *reason)
{
    log_refusal(socket, reason);
    say_last_words(socket, text_of("ERR full " FULL_SENTENCE "\n"));
    close(socket);
}

static void give_up_watching(struct server *server, struct connection *connection)
{
    log_refusal(connection->watcher.fd, UNWATCHABLE);
    if (connection->session.reply.out.length == 0 && !connection->session.ended)
        say_last_words(connection->watcher.fd, text_of("ERR full " FULL_SENTENCE "\n"));
    connection_destroy(server, connection);
}

static void on_ready(struct ev_loop *loop, ev_io *watcher, int events)
{
    struct server *server = ev_userdata(loop);
    struct connection *connection = OWNER_OF(watcher, struct connection, watcher);
    server_now(server);
    if (events & EV_ERROR) {
        give_up_watching(server, connection);
    } else if (connection->queue == QUEUE_DRAINING) {
        if (!socket_discard_input(watcher->fd))
            connection_destroy(server, connection);
    } else if (events & EV_WRITE) {
        connection_settle(server, connection);
    } else {
        receive(server, connection);
    }
}

/* The oldest one that has nothing to lose, if one is found soon, or else the oldest. */
static struct connection *least_needed_of_closing(struct server *server)
{
    struct list *node = server->closing.next;
    for (int i = 0; i < CLOSING_ALLOWANCE && node != &server->closing; i++, node = node->next) {
        struct connection *connection = OWNER_OF(node, struct connection, in_closing);
        if (connection->queue == QUEUE_DRAINING && socket_has_delivered(connection->watcher.fd))
            return connection;
    }
    return OWNER_OF(server->closing.next, struct connection, in_closing);
}

/* Connections that are only closing must not use up the descriptors of those that play. */
static void limit_closing_sockets(struct server *server)
{
    if (server->open_sockets < server->settings.max_connections + CLOSING_ALLOWANCE ||
        list_is_empty(&server->closing))
        return;
    struct connection *connection = least_needed_of_closing(server);
    if (connection->session.unsaved)
        log_throttled("to make room, dropped a client whose last replies waited for the data file");
    socket_discard_input(connection->watcher.fd);
    connection_destroy(server, connection);
}

static bool check_limits(struct server *server, struct connection *connection, struct refusal *why)
{
    int socket = connection->watcher.fd;
    struct quotas *quotas = &server->referee.quotas;
    if (server->referee.sessions > server->settings.max_connections) {
        log_refusal(socket, "--max-connections is reached");
        return REFUSE(why, ERR_FULL, FULL_SENTENCE);
    }
    if (!quotas_apply(quotas))
        return true;
    struct client_address address;
    socket_client_address(socket, address.bytes);
    connection->session.quota = quotas_connect(quotas, &address);
    if (!connection->session.quota)
        return REFUSE(why, ERR_FULL, SHORT_OF_MEMORY);
    if (quota_allows(connection->session.quota, RESOURCE_CONNECTIONS, 0))
        return true;
    log_refusal(socket, "--max-connections-per-address is reached");
    return REFUSE(why, ERR_FULL,
                  "your address has as many connections as this server allows one address (%u); "
                  "close one, and try again",
                  quotas->limits[RESOURCE_CONNECTIONS]);
}

void connection_open(struct server *server, int socket)
{
    limit_closing_sockets(server);
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        connection_turn_away(socket, "no memory is left");
        return;
    }
    server_now(server);
    server->open_sockets++;
    ev_io_init(&connection->watcher, on_ready, socket, 0);
    list_init(&connection->in_queue);
    list_init(&connection->in_work);
    list_init(&connection->in_closing);
    session_start(&connection->session, &server->referee);
    if (server->referee.settings.verbose)
        log_line("client %u: connected from %s", connection->session.number,
                 socket_remote_end(socket).both);
    struct refusal why;
    if (!check_limits(server, connection, &why)) {
        buffer_free(&connection->session.reply.out); /* no welcome for one who cannot stay */
        session_dismiss(&connection->session, &why);
    }
    connection_settle(server, connection);
}

void connections_resume(struct server *server)
{
    micros until = server->clock_read_at + TURN_TIME;
    while (!list_is_empty(&server->runnable) && server_real_time(server) < until)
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

static void say_goodbye(struct server *server, struct connection *connection, enum error_code code)
{
    session_say_goodbye(&connection->session, code);
    connection_settle(server, connection);
}

static void look_for_peer(struct server *server, struct connection *connection)
{
    enum peer_state peer = socket_peer_state(connection->watcher.fd);
    if (peer == PEER_GONE) {
        connection_destroy(server, connection);
        return;
    }
    connection->peer_closing = peer == PEER_CLOSING;
    connection_enqueue(server, connection, QUEUE_UNREAD);
    if (connection->peer_closing && connection->session.waiter)
        take_turn(server, connection);
}

/* After a close, any more input would reset the connection, and undelivered replies with it. */
static void judge_reader(struct server *server, struct connection *connection)
{
    bool done = connection->queue == QUEUE_DRAINING && socket_has_delivered(connection->watcher.fd);
    if (!done && still_reads(server, connection)) {
        connection_enqueue(server, connection, connection->queue);
        return;
    }
    if (!done)
        log_throttled("dropped a client that does not read its replies");
    connection_destroy(server, connection);
}

static void expire(struct server *server, struct connection *connection)
{
    if (connection->queue == QUEUE_IDLE)
        say_goodbye(server, connection, ERR_IDLE);
    else if (connection->queue == QUEUE_UNREAD)
        look_for_peer(server, connection);
    else
        judge_reader(server, connection);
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
        say_goodbye(server, connection, ERR_SHUTDOWN);
    }
}

static struct text goodbye_of(const struct connection *connection)
{
    struct text out = buffer_text(&connection->session.reply.out);
    const char *start = memmem(out.start, out.length, "\nERR shutdown ", strlen("\nERR shutdown "));
    if (!start)
        return text_of("ERR shutdown the server is stopping; connect again later\n");
    text_skip(&out, (size_t)(start + 1 - out.start));
    return out;
}

void connections_destroy_all(struct server *server)
{
    /* Their other replies tell of changes that were never stored. */
    for (struct list *node = server->parked.next; node != &server->parked; node = node->next) {
        const struct connection *connection = OWNER_OF(node, struct connection, in_work);
        say_last_words(connection->watcher.fd, goodbye_of(connection));
    }
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        while (first_in(server, queue))
            connection_destroy(server, first_in(server, queue));
    }
}
