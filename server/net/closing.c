#include "server/net/closing.h"

#include "server/net/turns.h"

enum { EXPIRIES_AT_A_TIME = 32 };

/* What connections may hold in all, which comes to 200 MB for the usual 10,000. */
enum { BYTES_ANYWAY = 20 * 1000 * 1000, BYTES_FOR_EACH = 18 * 1000 };

static struct connection *first_in(const struct server *server, enum queue which)
{
    struct list *first = list_first(&server->queues[which].connections);
    return first ? OWNER_OF(first, struct connection, in_queue) : NULL;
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

micros closing_deadline(const struct server *server)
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
    if (code == ERR_IDLE)
        session_count_refusal(&connection->session, LIMIT_IDLE_TIME);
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
    if (connection->peer_closing && connection->session.player.waiter)
        turns_take(server, connection, NULL);
}

/* After a close, any more input would reset the connection, and undelivered replies with it. */
static void judge_reader(struct server *server, struct connection *connection)
{
    bool done = connection->queue == QUEUE_DRAINING && socket_has_delivered(connection->watcher.fd);
    if (!done && still_reads(server, connection)) {
        connection_enqueue(server, connection, connection->queue);
        return;
    }
    if (!done) {
        session_count_refusal(&connection->session, LIMIT_STALL_TIME);
        log_throttled(LEVEL_WARNING, "dropped a client that does not read its replies");
    }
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

void closing_expire(struct server *server)
{
    for (int i = 0; i < EXPIRIES_AT_A_TIME && closing_deadline(server) <= server->referee.now; i++)
        expire(server, next_to_expire(server));
}

static struct connection *largest_holder(const struct server *server)
{
    const struct list *holders = &server->holders[HOLDING_CLASSES - 1];
    while (list_is_empty(holders))
        holders--;
    return OWNER_OF(holders->next, struct connection, in_holders);
}

void closing_free_memory(struct server *server)
{
    uint64_t limit = BYTES_ANYWAY + (uint64_t)server->settings.max_connections * BYTES_FOR_EACH;
    while (server->bytes_held > limit) {
        struct connection *connection = largest_holder(server);
        log_throttled(LEVEL_WARNING,
                      "dropped a client that held %u KiB: connections hold all the memory that "
                      "they may (from %s)",
                      connection->bytes_held / 1024,
                      socket_remote_end(connection->watcher.fd).host);
        if (connection->session.reply.out.length == 0 && !connection->session.ended) {
            server->referee.counters.errors[ERR_FULL]++;
            socket_say_last_words(connection->watcher.fd,
                                  text_of("ERR full the server is short of memory, and this "
                                          "connection held much of it; connect again\n"));
        }
        connection_destroy(server, connection);
    }
}

void closing_dismiss_all(struct server *server)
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

void closing_destroy_all(struct server *server)
{
    /* Their other replies tell of changes that were never stored. */
    for (struct list *node = server->parked.next; node != &server->parked; node = node->next) {
        const struct connection *connection = OWNER_OF(node, struct connection, in_work);
        socket_say_last_words(connection->watcher.fd, goodbye_of(connection));
    }
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        while (first_in(server, queue))
            connection_destroy(server, first_in(server, queue));
    }
}
