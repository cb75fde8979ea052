/* One client's connection: its input is read and framed, its commands are run for a turn, and
 * its replies are sent. */
#include "server/net/loop.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A turn also ends when its replies reach this many bytes. */
enum { OUTPUT_LIMIT = 32 * 1024 };

enum { STEPS_BETWEEN_CLOCK_READS = 16 };

#define SHORT_TURN ((micros)32)

/* ---- Input ---- */

static bool input_has_bytes(const struct input *input)
{
    return input_unread(input) > 0;
}

static struct text unread_text(const struct input *input)
{
    return (struct text){input->bytes + input->next, input_unread(input)};
}

/* Where a place in the block will be, once the unread bytes have moved up to the line so far. */
static uint16_t after_move(const struct input *input, uint16_t place)
{
    return (uint16_t)(input->framer.length + (place > input->next ? place - input->next : 0));
}

enum read_result connection_read(struct connection *connection)
{
    struct input *input = &connection->input;
    char fresh[READ_SIZE];
    size_t unread = input_unread(input), room = sizeof fresh - unread;
    ssize_t count = tls_of(connection) ? tls_receive(&tls_of(connection)->link, fresh, room)
                                       : recv(connection->watcher.fd, fresh, room, 0);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? READ_OK : READ_FAILED;
    if (count == 0)
        return READ_CLOSED;
    if (unread > 0)
        memmove(input->bytes + input->framer.length, input->bytes + input->next, unread);
    input->looked_at = after_move(input, input->looked_at);
    input->way_out = input->way_out > 0 ? after_move(input, input->way_out) : 0;
    input->next = input->framer.length;
    input->end = (uint16_t)(input->next + unread);
    char *bytes = realloc(input->bytes, input->end + (size_t)count);
    if (!bytes)
        return READ_NO_MEMORY;
    input->bytes = bytes;
    memcpy(bytes + input->end, fresh, (size_t)count);
    input->end += (uint16_t)count;
    return READ_OK;
}

static inline void take_frame(struct input *input, struct frame *frame)
{
    struct text unread = unread_text(input);
    *frame = framer_next(&input->framer, input->bytes, &unread);
    input->next = (uint16_t)(input->end - unread.length);
}

/* Returns the number of the verb that the next line starts with, or MOST_VERBS if there is none. */
static int input_next_verb(const struct input *input)
{
    if (!input->bytes)
        return MOST_VERBS;
    struct text line = input->framer.length > 0 ? (struct text){input->bytes, input->framer.length}
                                                : unread_text(input);
    text_take(&line, '\n'); /* This may be left over from a CR LF. */
    text_skip_blanks(&line);
    return verb_number(text_take_letters(&line));
}

/* Ends the session at Ctrl-C or Ctrl-D. Telnet sends an option along with Ctrl-C and shows nothing
 * more until that is answered, so the rest of the input is still searched for options. */
static void hang_up(struct input *input, struct session *session)
{
    while (input_has_bytes(input)) {
        struct frame frame;
        take_frame(input, &frame);
        if (frame.kind == FRAME_TELNET)
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
    }
    session_hang_up(session);
}

/* Whether nothing is left but the second byte of CR LF or CR NUL. */
static bool is_used_up(struct text rest)
{
    return rest.length == 0 ||
           (rest.length == 1 && (rest.start[0] == '\n' || rest.start[0] == '\0'));
}

static bool input_has_command(const struct input *input)
{
    return input->bytes && (input->framer.length > 0 || !is_used_up(unread_text(input)));
}

/* While a command waits for its reply, the lines behind it wait too. But telnet options among them
 * are answered at once, Ctrl-C ends the session, and the session is shown each new line. */
static void input_look_ahead(struct input *input, struct session *session)
{
    size_t seen = input->looked_at > input->next ? input->looked_at : input->next;
    if (seen == input->end)
        return;
    struct framer framer = input->framer;
    char line[LINE_LIMIT] = "";
    for (struct text old = {input->bytes + input->next, seen - input->next}; old.length > 0;)
        framer_next(&framer, line, &old);
    waits_note_bytes(session, framer.length == 0);
    input->looked_at = input->end;
    /* Input that fills the block may have more behind it, which has not been read. */
    bool may_be_alone = !input_is_full(input);
    for (struct text ahead = {input->bytes + seen, input->end - seen}; ahead.length > 0;) {
        struct frame frame = framer_next(&framer, line, &ahead);
        if (frame.kind == FRAME_HANG_UP) {
            hang_up(input, session);
            return;
        }
        if (frame.kind == FRAME_TELNET) {
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
            framer_mark_answered(input->bytes + input->end - ahead.length);
            input->framer.wants_eor = framer.wants_eor;
        } else if (frame.kind != FRAME_NONE) {
            if (waits_hear_line(session, frame.text, may_be_alone && is_used_up(ahead)))
                input->way_out = (uint16_t)(input->end - ahead.length);
            may_be_alone = false;
        }
    }
}

static inline void run_frame(struct input *input, struct session *session,
                             const struct frame *frame)
{
    if (frame->kind == FRAME_LINE)
        commands_run(session, frame->text);
    else if (frame->kind == FRAME_TELNET)
        buffer_append(&session->reply.out, frame->text.start, frame->text.length);
    else if (frame->kind == FRAME_HANG_UP)
        hang_up(input, session);
    else if (frame->kind != FRAME_NONE)
        commands_refuse_dropped_line(
            session, frame->kind,
            (struct text){input->bytes, frame->kind == FRAME_TOO_LONG ? LINE_LIMIT : 0});
}

/* Hands the session the next frame. The input must have bytes. */
static void input_step(struct input *input, struct session *session)
{
    if (input->framer.wants_empty_lines != session->reply.play)
        input->framer.wants_empty_lines = session->reply.play;
    input->framer.offers_echo = session->reply.hides_typing;
    struct frame frame;
    take_frame(input, &frame);
    session->reply.wants_crlf = input->framer.wants_crlf;
    session->reply.wants_eor = input->framer.wants_eor;
    run_frame(input, session, &frame);
    if (input->way_out == 0)
        return;
    if (input->next >= input->way_out)
        input->way_out = 0;
    waits_hurry(session, input->way_out == 0);
}

/* Runs a last line that had no ending. Returns false if there is none. */
static bool input_finish(struct input *input, struct session *session)
{
    if (input->framer.length == 0)
        return false;
    struct frame frame = framer_finish(&input->framer, input->bytes);
    run_frame(input, session, &frame);
    return true;
}

static void input_free(struct input *input)
{
    free(input->bytes);
    input->bytes = NULL;
    input->next = input->end = input->looked_at = input->way_out = input->framer.length = 0;
}

/* Frees the block if nothing is left in it. */
static void input_trim(struct input *input)
{
    if (!input_has_bytes(input) && input->framer.length == 0)
        input_free(input);
}

/* ---- Waiting and closing ---- */

void connection_enqueue(struct server *server, struct connection *connection, enum queue which)
{
    struct timeout_queue *queue = &server->queues[which];
    connection->queue = (uint8_t)which;
    connection->deadline = queue->allowed > 0 ? server->referee->now + queue->allowed : NEVER;
    list_append(&queue->connections, &connection->in_queue);
}

/* Notes what the connection waits to do, and returns the events of its socket that allow that. */
static int watch_through_tls(struct server *server, struct encryption *tls, int events)
{
    tls->events = events;
    list_remove(&tls->in_line);
    if (events == EV_READ && tls->link.has_input)
        list_append(&server->decrypted, &tls->in_line);
    if (events == EV_READ && tls->link.receiving_needs_write)
        return EV_WRITE;
    return events == EV_WRITE && tls->link.sending_needs_read ? EV_READ : events;
}

void connection_watch(struct server *server, struct connection *connection, int events)
{
    ev_io *watcher = &connection->watcher;
    if (tls_of(connection))
        events = watch_through_tls(server, tls_of(connection), events);
    if ((watcher->events & (EV_READ | EV_WRITE)) == events)
        return;
    ev_io_stop(server->loop, watcher);
    ev_io_set(watcher, watcher->fd, events);
    if (events != 0)
        ev_io_start(server->loop, watcher);
}

void connection_say_last_words(struct connection *connection, struct text line)
{
    struct encryption *tls = tls_of(connection);
    if (tls && tls->link.is_established && tls_send(&tls->link, line) == (ssize_t)line.length)
        tls_finish(&tls->link);
    socket_say_last_words(connection->watcher.fd, tls ? text_of("") : line);
}

void connection_end_tls(struct connection *connection)
{
    if (!tls_of(connection))
        return;
    list_remove(&tls_of(connection)->in_line);
    tls_free(&tls_of(connection)->link);
    free(tls_of(connection));
    connection->watcher.data = NULL;
}

void connection_destroy(struct server *server, struct connection *connection)
{
    if (server->referee->settings.verbose)
        log_line(LEVEL_DEBUG, "client %u: closed", connection->session.number);
    session_end(&connection->session);
    ev_io_stop(server->loop, &connection->watcher);
    connection_end_tls(connection);
    close(connection->watcher.fd);
    list_remove(&connection->in_queue);
    list_remove(&connection->in_work);
    list_remove(&connection->in_closing);
    list_remove(&connection->in_owed);
    list_remove(&connection->in_by_size);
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

/* Brings the connection's share of the server's memory up to date, and files the connection by its
 * size, so that the largest can be found quickly when there is too much. */
static void count_bytes_held(struct server *server, struct connection *connection)
{
    uint32_t bytes = (uint32_t)(session_bytes_held(&connection->session) + connection->input.end);
    if (connection_is_in_handshake(connection))
        bytes += (uint32_t)tls_bytes_read(&tls_of(connection)->link);
    if (bytes == connection->bytes_held)
        return;
    server->bytes_held = server->bytes_held - connection->bytes_held + bytes;
    connection->bytes_held = bytes;
    if (bytes == 0)
        list_remove(&connection->in_by_size);
    else
        list_append(&server->by_size[SIZE_CLASSES - 1 - __builtin_clz(bytes)],
                    &connection->in_by_size);
}

/* Closes our side, and then reads until the client closes too. Closing the socket with input unread
 * would reset the connection, and the client could lose our last reply. */
static void begin_draining(struct server *server, struct connection *connection)
{
    if (connection->peer_closed || shutdown(connection->watcher.fd, SHUT_WR) != 0) {
        connection_destroy(server, connection);
        return;
    }
    connection_end_tls(connection);
    input_free(&connection->input);
    count_bytes_held(server, connection);
    connection_enqueue(server, connection, QUEUE_DRAINING);
    connection_watch(server, connection, EV_READ);
}

/* ---- Running commands ---- */

/* Whether a command that waits for its reply holds up the next line. In play mode it does not:
 * there a line is run at once. */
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

/* The classes of turn length end at 32, 128 and 512 microseconds. */
struct lane *connection_lane(struct server *server, const struct connection *connection)
{
    int verb = input_next_verb(&connection->input);
    const struct seat *seat = connection->session.player.seat;
    if (verb == server->lanes[MATCH_LANE].verb && seat && game_of(seat)->match)
        return &server->lanes[MATCH_LANE];
    int length = 0;
    while (length < LENGTH_CLASSES - 1 && connection->usual_turn >= SHORT_TURN << 2 * length)
        length++;
    return &server->lanes[verb * LENGTH_CLASSES + length];
}

/* Reading the clock costs a good part of what a quick command does. So it is read only after a slow
 * command, and otherwise every few steps. */
static bool turn_is_over(struct server *server, struct session *session, int steps, micros until)
{
    bool worth_a_look = session->was_slow || steps % STEPS_BETWEEN_CLOCK_READS == 0;
    session->was_slow = false;
    return worth_a_look && server_real_time(server) >= until;
}

/* Records how long a turn took. At most TURN_TIME of it counts against what the deadline check owes
 * the connection, since the system may have given the processor to another program in the middle of
 * the turn. */
static void note_turn(struct connection *connection, micros length)
{
    micros owed =
        connection->time_owed - earlier(earlier(length + 1, TURN_TIME), connection->time_owed);
    connection->usual_turn += (int32_t)((earlier(length, SECOND) - connection->usual_turn) / 4);
    connection->time_owed = (int32_t)owed;
    if (owed == 0)
        list_remove(&connection->in_owed);
}

void connection_run(struct server *server, struct connection *connection, const struct lane *lane)
{
    struct session *session = &connection->session;
    struct buffer *out = &session->reply.out;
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
    if (session->awaits_round && connection->peer_closed && !input_has_command(&connection->input))
        waits_note_drop(session);
    input_trim(&connection->input);
    note_turn(connection, server_real_time(server) - began);
}

/* ---- Sending replies ---- */

/* Returns how many bytes went out, or -1 if the connection is of no more use. */
static ssize_t send_replies(struct server *server, struct connection *connection)
{
    struct buffer *out = &connection->session.reply.out;
    if (out->length == 0)
        return 0;
    ssize_t sent = tls_of(connection)
                       ? tls_send(&tls_of(connection)->link, buffer_text(out))
                       : send(connection->watcher.fd, out->bytes, out->length, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR ? 0 : -1;
    server->referee->counters.bytes_out += (size_t)sent;
    buffer_consume(out, (size_t)sent);
    return sent;
}

/* The connection waits for a reply or a commit. It is still read if it can be, so that we notice if
 * its client leaves. Otherwise the kernel is asked to check on the client, as it is during the wait
 * for an opponent, which may have no limit. */
static void wait_for_server(struct server *server, struct connection *connection)
{
    bool watched = !connection_has_work(connection) && can_be_read(connection);
    bool needs_probes = !watched || connection->session.player.waiter;
    if (needs_probes && !connection->has_keepalive)
        socket_keep_probing(connection->watcher.fd);
    connection->has_keepalive |= needs_probes;
    connection_enqueue(server, connection, watched ? QUEUE_WAITING : QUEUE_UNREAD);
    connection_watch(server, connection, watched ? EV_READ : 0);
}

/* The connection waits for more input, or in a lane for its next turn. One in a lane is still read,
 * so that a deadline check finds a shot that comes behind its other commands. */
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

void connection_flush(struct server *server, struct connection *connection)
{
    if (connection->session.ended && list_is_empty(&connection->in_closing))
        list_append(&server->closing, &connection->in_closing);
    if (connection->session.unsaved) {
        list_append(&server->awaiting_commit, &connection->in_work);
        connection_enqueue(server, connection, QUEUE_WAITING);
        return;
    }
    if (connection->session.reply.out.failed) {
        connection_drop_for_memory(server, connection);
        return;
    }
    list_remove(&connection->in_work);
    if (connection_is_in_handshake(connection)) {
        count_bytes_held(server, connection);
        if (connection->queue != QUEUE_STALLED)
            connection_enqueue(server, connection, QUEUE_STALLED);
        return;
    }
    ssize_t sent = send_replies(server, connection);
    if (sent < 0) {
        connection_destroy(server, connection);
        return;
    }
    count_bytes_held(server, connection);
    bool is_stalled =
        connection->session.reply.out.length > 0 ||
        (connection->session.ended && tls_of(connection) && !tls_finish(&tls_of(connection)->link));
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

void connection_await_retry(struct server *server, struct connection *connection)
{
    list_append(&server->awaiting_retry, &connection->in_work);
    count_bytes_held(server, connection);
    wait_for_server(server, connection);
}
