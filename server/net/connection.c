#include "server/net/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A turn ends when its replies reach OUTPUT_LIMIT, or its time is up. */
enum { OUTPUT_LIMIT = 32 * 1024, STEPS_BETWEEN_LOOKS = 16, OUTPUT_BLOCK = 4096 };

#define SHORT_TURN ((micros)32)

void connection_enqueue(struct server *server, struct connection *connection, enum queue which)
{
    struct timeout_queue *queue = &server->queues[which];
    connection->queue = (uint8_t)which;
    connection->deadline = queue->allowed > 0 ? server->referee.now + queue->allowed : NEVER;
    list_append(&queue->connections, &connection->in_queue);
}

void connection_watch(struct server *server, struct connection *connection, int events)
{
    ev_io *watcher = &connection->watcher;
    if ((watcher->events & (EV_READ | EV_WRITE)) == events)
        return;
    ev_io_stop(server->loop, watcher);
    ev_io_set(watcher, watcher->fd, events);
    if (events != 0)
        ev_io_start(server->loop, watcher);
}

void connection_destroy(struct server *server, struct connection *connection)
{
    if (server->referee.settings.verbose)
        log_line(LEVEL_DEBUG, "client %u: closed", connection->session.number);
    session_end(&connection->session);
    ev_io_stop(server->loop, &connection->watcher);
    close(connection->watcher.fd);
    list_remove(&connection->in_queue);
    list_remove(&connection->in_work);
    list_remove(&connection->in_closing);
    list_remove(&connection->in_owed);
    list_remove(&connection->in_holders);
    server->bytes_held -= connection->bytes_held;
    input_free(&connection->input);
    buffer_free(&connection->session.reply.out);
    free(connection);
    server->open_sockets--;
}

void connection_drop_for_memory(struct server *server, struct connection *connection)
{
    log_throttled(LEVEL_ERROR, "dropped a client: no memory is left");
    connection_destroy(server, connection);
}

static void count_bytes_held(struct server *server, struct connection *connection)
{
    uint32_t bytes = (uint32_t)(session_bytes_held(&connection->session) +
                                (connection->input.backlog ? sizeof(struct backlog) : 0));
    if (bytes == connection->bytes_held)
        return;
    server->bytes_held = server->bytes_held - connection->bytes_held + bytes;
    connection->bytes_held = bytes;
    if (bytes == 0)
        list_remove(&connection->in_holders);
    else
        list_append(&server->holders[HOLDING_CLASSES - 1 - __builtin_clz(bytes)],
                    &connection->in_holders);
}

/* Closing with input unread would reset the connection, and could lose our last reply. */
static void begin_draining(struct server *server, struct connection *connection)
{
    if (connection->peer_closed || shutdown(connection->watcher.fd, SHUT_WR) != 0) {
        connection_destroy(server, connection);
        return;
    }
    input_free(&connection->input);
    count_bytes_held(server, connection);
    connection_enqueue(server, connection, QUEUE_DRAINING);
    connection_watch(server, connection, EV_READ);
}

/* In play mode a line is run at once, even while a command waits. */
static bool must_wait(const struct connection *connection)
{
    const struct session *session = &connection->session;
    return session_is_waiting(session) &&
           !(session->reply.play && input_has_bytes(&connection->input));
}

bool connection_has_work(const struct connection *connection)
{
    const struct session *session = &connection->session;
    if (must_wait(connection))
        return session->player.waiter && (connection->peer_closed || connection->peer_closing);
    return !session->ended && (input_has_bytes(&connection->input) || connection->peer_closed);
}

static bool can_be_read(const struct connection *connection)
{
    return !connection->peer_closed && !input_is_full(&connection->input);
}

/* The classes end at 32, 128 and 512 microseconds. */
struct lane *connection_lane(struct server *server, const struct connection *connection)
{
    enum verb verb = input_next_verb(&connection->input);
    const struct seat *seat = connection->session.player.seat;
    if (verb == VERB_FIRE && seat && game_of(seat)->match)
        return &server->lanes[MATCH_LANE];
    int length = 0;
    while (length < LENGTH_CLASSES - 1 && connection->usual_turn >= SHORT_TURN << 2 * length)
        length++;
    return &server->lanes[(int)verb * LENGTH_CLASSES + length];
}

/* Reading the clock costs a good part of what a quick command does. */
static bool turn_is_over(struct server *server, struct session *session, int steps, micros until)
{
    bool worth_a_look = session->was_slow || steps % STEPS_BETWEEN_LOOKS == 0;
    session->was_slow = false;
    return worth_a_look && server_real_time(server) >= until;
}

static void lend_output_block(struct server *server, struct buffer *out)
{
    if (out->bytes)
        return;
    out->bytes = blocks_take(&server->output_blocks, OUTPUT_BLOCK);
    out->capacity = out->bytes ? OUTPUT_BLOCK : 0;
}

/* An idle connection holds no block. */
static void drop_sent(struct server *server, struct buffer *out, size_t sent)
{
    if (sent < out->length || out->capacity != OUTPUT_BLOCK) {
        buffer_consume(out, sent);
        return;
    }
    blocks_give_back(&server->output_blocks, out->bytes);
    *out = (struct buffer){0};
}

/* A turn counts as TURN_TIME at most against what is owed, since the system may have given the
 * processor to someone else in the middle of it. */
static void note_turn(struct connection *connection, micros length)
{
    connection->usual_turn += (length - connection->usual_turn) / 4;
    connection->time_owed -= earlier(length + 1, TURN_TIME);
    if (connection->time_owed <= 0)
        list_remove(&connection->in_owed);
}

void connection_run(struct server *server, struct connection *connection, const struct lane *lane)
{
    struct session *session = &connection->session;
    struct buffer *out = &session->reply.out;
    lend_output_block(server, out);
    micros began = server->clock_read_at;
    for (int steps = 1;
         connection_has_work(connection) && out->length < OUTPUT_LIMIT && !out->failed; steps++) {
        if (must_wait(connection))
            session_note_eof(session);
        else if (input_has_bytes(&connection->input))
            input_step(&connection->input, session);
        else if (!input_finish(&connection->input, session))
            session_end(session);
        if (turn_is_over(server, session, steps, began + TURN_TIME) ||
            (lane && input_next_verb(&connection->input) != lane->verb))
            break;
    }
    if (must_wait(connection))
        input_look_ahead(&connection->input, session);
    input_trim(&connection->input, &server->input_blocks);
    note_turn(connection, server_real_time(server) - began);
}

/* Returns how many bytes went out, or -1 if the connection is of no more use. */
static ssize_t send_replies(struct server *server, struct connection *connection)
{
    struct buffer *out = &connection->session.reply.out;
    ssize_t sent =
        out->length == 0 ? 0 : send(connection->watcher.fd, out->bytes, out->length, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR ? 0 : -1;
    server->referee.counters.bytes_out += (size_t)sent;
    drop_sent(server, out, (size_t)sent);
    return sent;
}

/* One that waits is still read, so that we notice if its client leaves. */
static void wait_for_server(struct server *server, struct connection *connection)
{
    bool watched = !connection_has_work(connection) && can_be_read(connection);
    if (!watched && !connection->probed)
        socket_keep_probing(connection->watcher.fd);
    connection->probed |= !watched;
    connection_enqueue(server, connection, watched ? QUEUE_WAITING : QUEUE_UNREAD);
    connection_watch(server, connection, watched ? EV_READ : 0);
}

/* One that is in a lane is still read, so that a hearing finds a shot behind its other commands. */
static void wait_for_more(struct server *server, struct connection *connection)
{
    bool has_work = connection_has_work(connection);
    if (must_wait(connection)) {
        wait_for_server(server, connection);
    } else {
        connection_enqueue(server, connection, has_work ? QUEUE_WAITING : QUEUE_IDLE);
        connection_watch(server, connection, can_be_read(connection) ? EV_READ : 0);
    }
    if (has_work) {
        list_append(&connection_lane(server, connection)->connections, &connection->in_work);
        server->lanes_in_use = true;
    }
}

void connection_settle(struct server *server, struct connection *connection)
{
    if (connection->session.ended && list_is_empty(&connection->in_closing))
        list_append(&server->closing, &connection->in_closing);
    if (connection->session.unsaved) {
        list_append(&server->held, &connection->in_work);
        connection_enqueue(server, connection, QUEUE_WAITING);
        return;
    }
    if (connection->session.reply.out.failed) {
        connection_drop_for_memory(server, connection);
        return;
    }
    list_remove(&connection->in_work);
    ssize_t sent = send_replies(server, connection);
    if (sent < 0) {
        connection_destroy(server, connection);
        return;
    }
    count_bytes_held(server, connection);
    bool is_stalled = connection->session.reply.out.length > 0;
    if (is_stalled || !connection_has_work(connection))
        list_remove(&connection->in_owed);
    if (is_stalled) {
        if (sent > 0 || connection->queue != QUEUE_STALLED)
            connection_enqueue(server, connection, QUEUE_STALLED);
        connection_watch(server, connection, EV_WRITE);
    } else if (connection->session.ended) {
        begin_draining(server, connection);
    } else {
        wait_for_more(server, connection);
    }
}

void connection_park(struct server *server, struct connection *connection)
{
    list_append(&server->parked, &connection->in_work);
    count_bytes_held(server, connection);
    wait_for_server(server, connection);
}
