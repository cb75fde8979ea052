/* Decides whose turn it is. Connections are read, run and answered in groups, and a busy one
 * yields. Work that does not fit into one turn of the loop waits in the lanes. */
#include "server/net/loop.h"

#include "server/games/games.h"

/* This many connections are read before any of them is run. */
enum { GROUP_SIZE = 25 };

/* A lane with more connections than this counts as crowded. */
enum { FEW_IN_A_LANE = 16 };

/* In each turn of the loop, the connections that have just been read get this long in all, and the
 * lanes get as long again. */
#define LOOP_TIME (4 * MILLISECOND)

void turns_flush(struct server *server)
{
    for (struct list *first; (first = list_first(&server->unflushed));)
        connection_flush(server, OWNER_OF(first, struct connection, in_work));
}

static void release_replies(struct server *server, struct list *list)
{
    for (struct list *first; (first = list_first(list));) {
        struct connection *connection = OWNER_OF(first, struct connection, in_work);
        connection->session.unsaved = false;
        connection_flush(server, connection);
    }
}

void turns_commit(struct server *server)
{
    if (referee_commit(server->referee)) {
        release_replies(server, &server->awaiting_retry);
        release_replies(server, &server->awaiting_commit);
    }
    for (struct list *first; (first = list_first(&server->awaiting_commit));)
        connection_await_retry(server, OWNER_OF(first, struct connection, in_work));
}

void turns_take(struct server *server, struct connection *connection, const struct lane *lane)
{
    connection_run(server, connection, lane);
    list_append(&server->unflushed, &connection->in_work);
}

/* A connection that has just been read goes to its lane if this turn of the loop has used up its
 * time, or if others are waiting in that lane already. */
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
            list_append(&server->unflushed, first);
        else
            turns_take(server, connection, NULL);
    }
    turns_flush(server);
}

/* Several connections are read, then all are run, and then all are answered. That keeps each kind
 * of work in the processor's caches, and wakes a client with many connections less often. */
void turns_receive(struct server *server, struct connection *connection)
{
    bool is_in_line = connection_has_work(connection);
    size_t kept = input_unread(&connection->input);
    enum read_result result = connection_read(connection);
    if (result == READ_NO_MEMORY) {
        connection_drop_for_memory(server, connection);
        return;
    }
    if (result == READ_FAILED && !is_in_line) {
        connection_destroy(server, connection);
        return;
    }
    server->referee->counters.bytes_in += input_unread(&connection->input) - kept;
    connection->peer_closed = result == READ_CLOSED;
    opponents_note_input(&server->referee->opponents);
    if (is_in_line) {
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

/* Serves the lane from the front for `time`, and always at least one connection, so that all move
 * up. The newest connection gets a turn too: a crowd whose cost is not yet known can fill a lane
 * that is meant for quick commands, and a newcomer should not wait behind all of it. */
static void serve_lane(struct server *server, struct lane *lane, micros time)
{
    struct list *waiting = &lane->connections;
    micros until = server->clock_read_at + time;
    /* In a crowd, a turn ends at a command that belongs in another lane. Otherwise it does not,
     * since a client that mixes verbs would then wait for a commit after each move. */
    const struct lane *only_lane = is_crowded(waiting) ? lane : NULL;
    if (waiting->previous != waiting->next)
        turns_take(server, OWNER_OF(waiting->previous, struct connection, in_work), only_lane);
    for (int taken = 1; !list_is_empty(waiting); taken++) {
        turns_take(server, OWNER_OF(waiting->next, struct connection, in_work), only_lane);
        /* Sending the replies frees their buffers, which a whole crowd must not hold at once. */
        if (taken % GROUP_SIZE == 0)
            turns_flush(server);
        if (server->clock_read_at >= until)
            return;
    }
}

void turns_serve_lanes(struct server *server)
{
    if (!server->lanes_in_use)
        return;
    opponents_note_input(&server->referee->opponents);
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

/* ---- Deadline checks ---- */

/* It takes this many polls to be sure that all the input has been read. One reason is that a
 * listener's queue is emptied a part at a time. The other is that a poll leaves sockets out when
 * libev's array of events is full, after which the array doubles. */
enum { DOUBLINGS = 16, POLLS = LISTEN_BACKLOG / ACCEPTS_AT_A_TIME + DOUBLINGS };

/* How long each connection may run its waiting commands before a check goes on without it. */
#define TIME_OWED (4 * TURN_TIME)

void deadline_check_set_up(struct server *server)
{
    struct deadline_check *check = &server->deadline_check;
    *check = (struct deadline_check){.heard_until = server->referee->now, .began_at = NEVER};
    list_init(&check->owed);
    server->referee->table.heard_until = &check->heard_until;
}

static void owe_time(struct deadline_check *check, const struct list *lane)
{
    for (struct list *node = lane->next; node != lane; node = node->next) {
        struct connection *connection = OWNER_OF(node, struct connection, in_work);
        connection->time_owed = TIME_OWED;
        list_append(&check->owed, &connection->in_owed);
    }
}

void deadline_check_advance(struct server *server)
{
    struct deadline_check *check = &server->deadline_check;
    if (check->began_at == NEVER) {
        if (table_deadline(&server->referee->table) <= server->referee->now) {
            check->began_at = server->referee->now;
            check->polls_left = POLLS;
        }
    } else if (check->polls_left > 0) {
        if (--check->polls_left == 0) {
            for (int i = 0; i < LANE_COUNT; i++)
                owe_time(check, &server->lanes[i].connections);
        }
    } else if (list_is_empty(&check->owed)) {
        check->heard_until = check->began_at;
        check->began_at = NEVER;
    }
}

/* ---- What the referee asks of the connections ---- */

static void wake(void *server, struct session *session)
{
    struct connection *connection = OWNER_OF(session, struct connection, session);
    list_append(&((struct server *)server)->unflushed, &connection->in_work);
}

static bool has_left(struct session *session)
{
    const struct connection *connection = OWNER_OF(session, struct connection, session);
    return connection->peer_closed || (input_is_full(&connection->input) &&
                                       socket_peer_state(connection->watcher.fd) != PEER_OPEN);
}

static void each_session(void *server, void (*visit)(void *argument, struct session *session),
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

static void add_address(struct session *session, struct buffer *out)
{
    const struct connection *connection = OWNER_OF(session, struct connection, session);
    struct endpoint end = socket_remote_end(connection->watcher.fd);
    size_t length = strcspn(end.host, "%?"); /* This leaves out an IPv6 zone. */
    buffer_append(out, length > 0 ? end.host : "-", length > 0 ? length : 1);
}

bool server_read_identity(struct server *server, struct refusal *why)
{
    struct tls_identity *identity = &server->settings.identity;
    if (!server->settings.has_tls_port)
        return true;
    struct tls_fault fault = tls_identity_read(identity);
    if (!fault.reason) {
        log_line(LEVEL_INFO, "read the certificate from %s", identity->certificate_path);
        return true;
    }
    const char *outcome = identity->context ? "; the certificate and key stay as they were" : "";
    log_line(LEVEL_ERROR, "%s %s: %s%s", fault.option, fault.path, fault.reason, outcome);
    return REFUSE(why, ERR_BAD_CONFIG, "the file of %s: %s%s", fault.option, fault.reason, outcome);
}

/* A fault in one file does not keep the others from being read. */
bool server_reload(void *context, struct refusal *why)
{
    struct server *server = context;
    log_reopen();
    bool has_identity = server_read_identity(server, why);
    return commands_reread_players(server->referee, why) && has_identity;
}

struct transport turns_transport(struct server *server)
{
    return (struct transport){wake, has_left, each_session, add_address, server_reload, server};
}
