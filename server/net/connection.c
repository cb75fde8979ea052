#include "server/net/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A turn ends when its replies reach OUTPUT_LIMIT, or its time is up. */
enum { OUTPUT_LIMIT = 32 * 1024, STEPS_BETWEEN_LOOKS = 16, OUTPUT_BLOCK = 4096 };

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
    input_free(&connection->input);
    buffer_free(&connection->session.reply.out);
    free(connection);
    server->open_sockets--;
}

/* Closing with input unread would reset the connection, and could lose our last reply. */
static void begin_draining(struct server *server, struct connection *connection)
{
    if (connection->peer_closed || shutdown(connection->watcher.fd, SHUT_WR) != 0) {
        connection_destroy(server, connection);
        return;
    }
    input_free(&connection->input);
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

static bool has_work(const struct connection *connection)
{
    const struct session *session = &connection->session;
    if (must_wait(connection))
        return session->player.waiter && (connection->peer_closed || connection->peer_closing);
    return !session->ended && (input_has_bytes(&connection->input) || connection->peer_closed);
}

/* One that waits is still read, so that we notice if its client leaves. */
static bool wants_input(const struct connection *connection)
{
    return !has_work(connection) && !connection->peer_closed && !input_is_full(&connection->input);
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

void connection_run(struct server *server, struct connection *connection)
{
    struct session *session = &connection->session;
    struct buffer *out = &session->reply.out;
    lend_output_block(server, out);
    micros until = server->clock_read_at + TURN_TIME;
    for (int steps = 1; has_work(connection) && out->length < OUTPUT_LIMIT && !out->failed;
         steps++) {
        if (must_wait(connection))
            session_note_eof(session);
        else if (input_has_bytes(&connection->input))
            input_step(&connection->input, session);
        else if (!input_finish(&connection->input, session))
            session_end(session);
        if (turn_is_over(server, session, steps, until))
            break;
    }
    if (must_wait(connection))
        input_look_ahead(&connection->input, session);
    input_trim(&connection->input, &server->input_blocks);
}

/* Returns how many bytes went out, or -1 if the connection is of no more use. */
static ssize_t send_replies(struct server *server, struct connection *connection)
{
    struct buffer *out = &connection->session.reply.out;
    if (out->failed)
        return -1;
    ssize_t sent =
        out->length == 0 ? 0 : send(connection->watcher.fd, out->bytes, out->length, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR ? 0 : -1;
    server->referee.counters.bytes_out += (size_t)sent;
    drop_sent(server, out, (size_t)sent);
    return sent;
}

static void wait_for_server(struct server *server, struct connection *connection)
{
    bool watched = wants_input(connection);
    if (!watched && !connection->probed)
        socket_keep_probing(connection->watcher.fd);
    connection->probed |= !watched;
    connection_enqueue(server, connection, watched ? QUEUE_WAITING : QUEUE_UNREAD);
    connection_watch(server, connection, watched ? EV_READ : 0);
}

static void wait_for_more(struct server *server, struct connection *connection)
{
    if (must_wait(connection)) {
        wait_for_server(server, connection);
    } else {
        connection_enqueue(server, connection, QUEUE_IDLE);
        connection_watch(server, connection, wants_input(connection) ? EV_READ : 0);
    }
    if (has_work(connection))
        list_append(&server->runnable, &connection->in_work);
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
    list_remove(&connection->in_work);
    ssize_t sent = send_replies(server, connection);
    if (sent < 0) {
        connection_destroy(server, connection);
    } else if (connection->session.reply.out.length > 0) {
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
    wait_for_server(server, connection);
}
