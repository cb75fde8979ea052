/* Stands between clients and a server, and does to each command what faults.c decides.
 *
 * The server gets one command at a time. So it is plain which command a reply belongs to, a refusal
 * of ours keeps its place, and nothing behind a drop is played. Callbacks only read, or note that a
 * time is up; link_advance then does all that has become possible. */
#include "clients/faults.h"
#include "protocol/wire/framer.h"

#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <ev.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* A side is not read while this much is waiting, so a link's memory is bounded. */
enum { BACKLOG_LIMIT = 32 * 1024, READ_SIZE = 4096 };
enum { GREETING_HOLD_MS = 50, RESET_AFTER_MS = 20, LINGER_MS = 1000 };

struct fault_proxy {
    struct ev_loop *loop;
    ev_async stop;
    ev_io listeners[2];
    int listener_count;
    const char *unix_path;
    int server_port;
    struct faults *faults;
    struct list links;
};

/* One of a link's two sockets. */
struct side {
    ev_io io; /* Its descriptor is -1 once it is closed. */
    struct buffer in, out;
    bool has_ended; /* It will send no more. */
    bool is_shut;   /* We will send no more. */
};

/* The client's output rests for `length` once `offset` bytes of it have been sent. */
struct pause {
    uint64_t offset;
    micros length;
};

/* In the client's `in`, each line has one of these bytes before it. */
enum line_kind { LINE_COMMAND = 'c', LINE_UNREADABLE = 'u', LINE_UNANSWERED = 'n' };

struct link {
    struct list node;
    struct fault_proxy *proxy;
    struct side client, server;
    struct framer framer;
    char line[LINE_LIMIT];

    enum mode mode;
    bool has_crlf;       /* The server's latest line ended so, and ours do as it does. */
    bool is_transparent; /* From now on all is just passed on, as in play mode. */
    struct game_seen game;
    struct fate fate;    /* This is the latest command's. */
    bool awaits_reply;   /* The server has that command. */
    bool awaits_partner; /* It is a NEW for a room or a league. */
    bool reply_has_begun;
    bool is_dropped;

    uint64_t sent;        /* This counts the bytes that the client has been sent. */
    struct buffer pauses; /* This is a queue of struct pause. */
    ev_timer resting, holding, lingering;
};

static void timer_start(struct link *link, ev_timer *timer, micros length)
{
    ev_timer_stop(link->proxy->loop, timer);
    ev_timer_set(timer, (double)length / SECOND, 0);
    ev_timer_start(link->proxy->loop, timer);
}

static void side_close(struct link *link, struct side *side)
{
    ev_io_stop(link->proxy->loop, &side->io);
    if (side->io.fd >= 0)
        close(side->io.fd);
    side->io.fd = -1;
    side->has_ended = side->is_shut = true;
    buffer_free(&side->in);
    buffer_free(&side->out);
}

static void link_free(struct link *link)
{
    struct fault_proxy *proxy = link->proxy;
    side_close(link, &link->client);
    side_close(link, &link->server);
    ev_timer_stop(proxy->loop, &link->resting);
    ev_timer_stop(proxy->loop, &link->holding);
    ev_timer_stop(proxy->loop, &link->lingering);
    buffer_free(&link->pauses);
    list_remove(&link->node);
    free(link);
    for (int i = 0; i < proxy->listener_count; i++)
        ev_io_start(proxy->loop, &proxy->listeners[i]);
}

/* ---- From the server to the client ---- */

/* `ahead` counts from the end of the output so far. */
static void add_pause(struct link *link, size_t ahead, micros length)
{
    struct pause pause = {link->sent + link->client.out.length + ahead, length};
    buffer_append(&link->pauses, (const char *)&pause, sizeof pause);
}

static void note(struct link *link, enum fault fault)
{
    faults_note(link->proxy->faults, fault, &link->fate);
}

/* The client still gets what came before. */
static void drop(struct link *link)
{
    note(link, FAULT_DROP);
    link->is_dropped = true;
    side_close(link, &link->server);
}

static const char *line_ending(const struct link *link)
{
    return link->has_crlf ? "\r\n" : "\n";
}

static void begin_reply(struct link *link)
{
    link->reply_has_begun = true;
    if (link->fate.delay > 0) {
        add_pause(link, 0, link->fate.delay);
        note(link, FAULT_DELAY);
    }
    if (link->fate.has_extras && link->mode == MODE_HUMAN) {
        buffer_printf(&link->client.out, "# This remark is no OK or ERR line.%s",
                      line_ending(link));
        note(link, FAULT_EXTRA);
    }
}

static void add_extra_keys(struct link *link, struct buffer *line)
{
    static const char *const KEYS[] = {" load=7", " zone=north-2", " tags=a,B,3", " spare_note=-",
                                       " via=relay_1.5:80/x"};
    int first = dice_below(&link->fate.dice, COUNT_OF(KEYS));
    for (int i = dice_below(&link->fate.dice, 3); i >= 0; i--)
        buffer_add(line, KEYS[(size_t)(first + i) % COUNT_OF(KEYS)]);
    note(link, FAULT_EXTRA);
}

/* A place in a line of `length` bytes with its ending, which is never under 5. */
static size_t choose_cut(struct link *link, size_t length)
{
    return 2 + (size_t)dice_below(&link->fate.dice, (int)length - 3);
}

static void split(struct link *link, size_t length)
{
    if (link->fate.is_shredded)
        add_pause(link, 1, link->fate.split);
    add_pause(link, choose_cut(link, length), link->fate.split);
    if (link->fate.is_shredded)
        add_pause(link, length - 1, link->fate.split);
    note(link, FAULT_SPLIT);
}

/* Whatever was held goes out with this reply, unless this one is held too. */
static void end_reply(struct link *link)
{
    link->awaits_reply = false;
    ev_timer_stop(link->proxy->loop, &link->holding);
    if (link->fate.hold > 0)
        timer_start(link, &link->holding, link->fate.hold);
}

/* Takes a ROW, OK or ERR of the latest command. Of a list, the first row and the OK are split. */
static void pass_reply_line(struct link *link, struct text text)
{
    enum answer_kind kind = answer_kind(text);
    bool is_first = !link->reply_has_begun, is_last = kind != ANSWER_ROW;
    if (link->fate.setback == DROP_AFTER || (link->fate.setback == DROP_MIDWAY && is_last))
        link->fate.split = link->fate.hold = 0;
    if (link->fate.setback == DROP_AFTER) {
        drop(link);
        return;
    }
    if (kind == ANSWER_OK && text_is(answer_word(text), "mode"))
        link->mode = text_is(answer_value(text, "mode"), "script") ? MODE_SCRIPT : MODE_HUMAN;
    if (is_first)
        begin_reply(link);
    if (is_last && link->fate.hold > 0)
        note(link, FAULT_MERGE);
    struct buffer line = {0};
    buffer_append(&line, text.start, text.length);
    if (link->fate.has_extras && kind != ANSWER_ERR)
        add_extra_keys(link, &line);
    buffer_add(&line, line_ending(link));
    if (link->fate.split > 0 && (is_first || is_last) && !line.failed)
        split(link, line.length);
    bool is_cut_off = is_last && link->fate.setback == DROP_MIDWAY && !line.failed;
    buffer_append(&link->client.out, buffer_text(&line).start,
                  is_cut_off ? choose_cut(link, text.length + 1) : line.length);
    link->client.out.failed |= line.failed;
    buffer_free(&line);
    if (is_last) {
        game_seen_update(&link->game, text);
        end_reply(link);
    }
    if (is_cut_off)
        drop(link);
}

/* Returns false if the server has sent nothing more that can be passed on. */
static bool take_server_line(struct link *link)
{
    struct text rest = buffer_text(&link->server.in);
    const char *end = memchr(rest.start, '\n', rest.length);
    bool is_raw = link->is_transparent || (!end && link->server.has_ended);
    if (rest.length == 0 || (!end && !is_raw))
        return false;
    struct text whole = {rest.start, is_raw ? rest.length : (size_t)(end - rest.start) + 1};
    struct text line = text_take_line(&rest);
    enum answer_kind kind = answer_kind(line);
    link->has_crlf = whole.length > line.length + 1;
    /* Only play mode has such lines, and it has no replies to go by. */
    link->is_transparent |= kind == ANSWER_FOREIGN;
    if (is_raw || link->is_transparent || !link->awaits_reply || kind == ANSWER_REMARK ||
        answer_is_farewell(line))
        buffer_append(&link->client.out, whole.start, whole.length);
    else
        pass_reply_line(link, line);
    if (!link->is_dropped)
        buffer_consume(&link->server.in, whole.length);
    return true;
}

/* ---- From the client to the server ---- */

static void queue_line(struct link *link, enum line_kind kind, struct text line, const char *tail)
{
    struct buffer *queue = &link->client.in;
    buffer_append(queue, &(char){(char)kind}, 1);
    for (size_t i = 0; i < line.length; i++) {
        buffer_append(queue, &line.start[i], 1);
        if ((unsigned char)line.start[i] == IAC)
            buffer_append(queue, &line.start[i], 1);
    }
    buffer_printf(queue, "%s%s", tail, link->framer.wants_crlf ? "\r\n" : "\n");
}

/* Where the framer keeps no line, a stand-in has the same effect on the server. Telnet's commands
 * are answered here, since the server too answers them ahead of a command that waits. */
static void queue_frame(struct link *link, struct frame frame)
{
    switch (frame.kind) {
    case FRAME_NONE:
        break;
    case FRAME_LINE:
        queue_line(link,
                   text_without_comment(frame.text).length > 0 ? LINE_COMMAND : LINE_UNANSWERED,
                   frame.text, "");
        break;
    case FRAME_TOO_LONG:
        queue_line(link, LINE_UNREADABLE, (struct text){link->line, LINE_LIMIT}, "?");
        break;
    case FRAME_NOT_UTF8:
        queue_line(link, LINE_UNREADABLE, (struct text){"\xFE\0", 2}, ""); /* UTF-16 starts so. */
        break;
    case FRAME_UNENDED:
        queue_line(link, LINE_UNREADABLE, text_of(""), "\xFF\xFA?"); /* This is IAC SB. */
        break;
    case FRAME_HANG_UP:
        queue_line(link, LINE_UNANSWERED, text_of(""), "\x03");
        link->client.has_ended = true;
        break;
    case FRAME_TELNET:
        buffer_append(&link->client.out, frame.text.start, frame.text.length);
        break;
    }
}

static bool is_for_partner(struct text command)
{
    struct text options = command;
    return text_is(text_take_word(&options), "NEW") &&
           answer_value(options, "room").length + answer_value(options, "league").length > 0;
}

/* Returns whether the server is to get the command. */
static bool admit(struct link *link, struct text command)
{
    link->fate = faults_decide(link->proxy->faults, &link->game, command);
    link->reply_has_begun = false;
    switch (link->fate.setback) {
    case REFUSE_BUSY:
        pass_reply_line(link, text_of("ERR busy there is no room for a game; try again soon"));
        note(link, FAULT_BUSY);
        return false;
    case REFUSE_STORAGE:
        pass_reply_line(link, text_of("ERR storage the change cannot be saved; try again soon"));
        note(link, FAULT_BUSY);
        return false;
    case DROP_BEFORE:
        drop(link);
        return false;
    default:
        link->awaits_reply = true;
        link->awaits_partner = is_for_partner(command);
        return true;
    }
}

/* Returns false if no line of the client's can be passed on yet. */
static bool take_client_line(struct link *link)
{
    /* A client's close ends its wait for a partner, so the server must get all that came first. */
    if (link->awaits_reply && link->awaits_partner && link->client.has_ended)
        link->is_transparent = true;
    struct text rest = buffer_text(&link->client.in);
    if (rest.length == 0 || link->server.has_ended || link->server.out.length >= BACKLOG_LIMIT ||
        (link->awaits_reply && !link->is_transparent))
        return false;
    enum line_kind kind = (enum line_kind)rest.start[0];
    text_skip(&rest, 1);
    const char *start = rest.start;
    struct text command = text_without_comment(text_take_line(&rest));
    if (link->is_transparent || kind == LINE_UNANSWERED ||
        admit(link, kind == LINE_COMMAND ? command : text_of("")))
        buffer_append(&link->server.out, start, (size_t)(rest.start - start));
    buffer_consume(&link->client.in, link->client.in.length - rest.length);
    return true;
}

/* ---- Moving the bytes ---- */

static bool is_backed_up(const struct link *link)
{
    return link->client.out.length >= BACKLOG_LIMIT;
}

/* Returns how many bytes have gone. After a failure the rest counts as sent, and reading finds the
 * end. */
static size_t side_send(struct side *side, size_t most)
{
    ssize_t count = most > 0 ? send(side->io.fd, side->out.bytes, most, MSG_NOSIGNAL) : 0;
    if (count < 0)
        count = errno == EAGAIN || errno == EINTR ? 0 : (ssize_t)most;
    buffer_consume(&side->out, (size_t)count);
    return (size_t)count;
}

static bool may_send_to_client(const struct link *link)
{
    return link->client.out.length > 0 && !ev_is_active(&link->resting) &&
           !ev_is_active(&link->holding);
}

static void send_to_client(struct link *link)
{
    if (!may_send_to_client(link))
        return;
    struct pause next = {link->sent + link->client.out.length, 0};
    if (link->pauses.length > 0)
        memcpy(&next, link->pauses.bytes, sizeof next);
    link->sent += side_send(&link->client, (size_t)(next.offset - link->sent));
    if (link->pauses.length > 0 && link->sent == next.offset) {
        buffer_consume(&link->pauses, sizeof next);
        timer_start(link, &link->resting, next.length);
    }
}

static void side_shut(struct side *side)
{
    if (!side->is_shut)
        shutdown(side->io.fd, SHUT_WR);
    side->is_shut = true;
}

static void side_watch(struct link *link, struct side *side, bool reads, bool writes)
{
    int events = (reads && !side->has_ended ? EV_READ : 0) | (writes ? EV_WRITE : 0);
    ev_io_stop(link->proxy->loop, &side->io);
    ev_io_modify(&side->io, events);
    if (events != 0)
        ev_io_start(link->proxy->loop, &side->io);
}

/* This may free the link. */
static void link_advance(struct link *link)
{
    struct side *client = &link->client, *server = &link->server;
    /* Sending comes last for the sake of merged replies, and may make room for more work. */
    for (bool was_backed_up = true; was_backed_up;) {
        side_send(server, server->out.length);
        while (!is_backed_up(link) && (take_server_line(link) || take_client_line(link)))
            continue;
        was_backed_up = is_backed_up(link);
        send_to_client(link);
        was_backed_up &= !is_backed_up(link);
    }
    if (client->has_ended && client->in.length == 0 && server->out.length == 0)
        side_shut(server);
    /* A close with input unread would be a reset, which can cost the client its last replies. */
    if (server->has_ended && server->in.length == 0 && client->out.length == 0 &&
        !client->is_shut) {
        side_shut(client);
        timer_start(link, &link->lingering,
                    (link->is_dropped ? RESET_AFTER_MS : LINGER_MS) * MILLISECOND);
    }
    if ((client->is_shut && client->has_ended) || client->in.failed || client->out.failed ||
        server->in.failed || server->out.failed || link->pauses.failed) {
        link_free(link);
        return;
    }
    bool has_room = client->in.length < BACKLOG_LIMIT && !is_backed_up(link);
    side_watch(link, client, has_room || server->has_ended, may_send_to_client(link));
    side_watch(link, server, !is_backed_up(link), server->out.length > 0);
}

static void on_client(struct ev_loop *loop, ev_io *io, int events)
{
    (void)loop;
    struct link *link = io->data;
    char bytes[READ_SIZE];
    ssize_t count = events & EV_READ ? read(io->fd, bytes, sizeof bytes) : -1;
    if (count < 0 && events & EV_READ && errno != EAGAIN && errno != EINTR) {
        link_free(link);
        return;
    }
    struct text input = {bytes, count > 0 ? (size_t)count : 0};
    while (input.length > 0 && !link->client.has_ended && !link->server.has_ended)
        queue_frame(link, framer_next(&link->framer, link->line, &input));
    if (count == 0) {
        queue_frame(link, framer_finish(&link->framer, link->line));
        link->client.has_ended = true;
    }
    link_advance(link);
}

static void on_server(struct ev_loop *loop, ev_io *io, int events)
{
    (void)loop;
    struct link *link = io->data;
    if (events & EV_READ) {
        char bytes[READ_SIZE];
        ssize_t count = read(io->fd, bytes, sizeof bytes);
        if (count > 0)
            buffer_append(&link->server.in, bytes, (size_t)count);
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
            link->server.has_ended = true;
    }
    link_advance(link);
}

/* A drop ends in a reset, as some netcats notice nothing less. */
static void on_timer(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct link *link = timer->data;
    if (timer != &link->lingering) {
        link_advance(link);
        return;
    }
    struct linger reset = {.l_onoff = link->is_dropped};
    setsockopt(link->client.io.fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    link_free(link);
}

/* ---- Connecting and listening ---- */

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/* Without TCP_NODELAY, the system would join the pieces of a reply again. */
static void side_open(struct link *link, struct side *side, int socket,
                      void (*callback)(struct ev_loop *, ev_io *, int))
{
    fcntl(socket, F_SETFL, O_NONBLOCK);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    ev_io_init(&side->io, callback, socket, 0);
    side->io.data = link;
}

static void link_open(struct fault_proxy *proxy, struct link *link, int client, int server)
{
    *link = (struct link){.proxy = proxy, .framer.wants_empty_lines = true, .mode = MODE_HUMAN};
    list_init(&link->node);
    list_append(&proxy->links, &link->node);
    side_open(link, &link->client, client, on_client);
    side_open(link, &link->server, server, on_server);
    ev_timer *timers[] = {&link->resting, &link->holding, &link->lingering};
    for (size_t i = 0; i < COUNT_OF(timers); i++) {
        ev_init(timers[i], on_timer);
        timers[i]->data = link;
    }
    if (proxy->faults->wanted[FAULT_MERGE]) {
        link->fate.command = text_quote(text_of("the greeting"));
        note(link, FAULT_MERGE);
        timer_start(link, &link->holding, GREETING_HOLD_MS * MILLISECOND);
    }
    link_advance(link);
}

/* If descriptors have run out, newcomers wait until link_free starts the listener again. */
static void on_newcomer(struct ev_loop *loop, ev_io *listener, int events)
{
    (void)events;
    struct fault_proxy *proxy = listener->data;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int client = server >= 0 ? accept(listener->fd, NULL, NULL) : -1;
    if (client < 0 && (errno == EMFILE || errno == ENFILE))
        ev_io_stop(loop, listener);
    struct sockaddr_in address = loopback(proxy->server_port);
    struct link *link = client >= 0 ? malloc(sizeof *link) : NULL;
    if (link && connect(server, (struct sockaddr *)&address, sizeof address) == 0) {
        link_open(proxy, link, client, server);
        return;
    }
    free(link);
    if (client >= 0)
        close(client);
    if (server >= 0)
        close(server);
}

/* Fills in what the system chose of the address. */
static bool listen_at(struct fault_proxy *proxy, struct sockaddr *address, socklen_t size)
{
    int descriptor = socket(address->sa_family, SOCK_STREAM, 0);
    if (descriptor < 0)
        return false;
    ev_io *listener = &proxy->listeners[proxy->listener_count++];
    ev_io_init(listener, on_newcomer, descriptor, EV_READ);
    listener->data = proxy;
    ev_io_start(proxy->loop, listener);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return bind(descriptor, address, size) == 0 && listen(descriptor, SOMAXCONN) == 0 &&
           getsockname(descriptor, address, &size) == 0;
}

/* As with the server's own socket, only this user may connect. */
static bool listen_at_path(struct fault_proxy *proxy, const char *path)
{
    struct sockaddr_un address;
    mode_t usual = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    if (unix_address_set(&address, path) &&
        listen_at(proxy, (struct sockaddr *)&address, sizeof address))
        proxy->unix_path = path;
    umask(usual);
    return proxy->unix_path != NULL;
}

static void on_stop(struct ev_loop *loop, ev_async *stop, int events)
{
    (void)stop, (void)events;
    ev_break(loop, EVBREAK_ALL);
}

struct fault_proxy *fault_proxy_open(struct faults *faults, struct address *front, int server_port)
{
    struct fault_proxy *proxy = malloc(sizeof *proxy);
    struct ev_loop *loop = proxy ? ev_loop_new(0) : NULL;
    if (!loop) {
        warnx("cannot make an event loop");
        free(proxy);
        return NULL;
    }
    *proxy = (struct fault_proxy){.loop = loop, .server_port = server_port, .faults = faults};
    list_init(&proxy->links);
    ev_async_init(&proxy->stop, on_stop);
    ev_async_start(loop, &proxy->stop);
    struct sockaddr_in address = loopback(front->port);
    if (!listen_at(proxy, (struct sockaddr *)&address, sizeof address)) {
        warn("cannot listen on port %d", front->port);
    } else if (front->unix_path && !listen_at_path(proxy, front->unix_path)) {
        warn("cannot listen on %s", front->unix_path);
    } else {
        front->port = ntohs(address.sin_port);
        return proxy;
    }
    fault_proxy_close(proxy);
    return NULL;
}

void *fault_proxy_run(void *proxy)
{
    ev_run(((struct fault_proxy *)proxy)->loop, 0);
    return NULL;
}

void fault_proxy_stop(struct fault_proxy *proxy)
{
    ev_async_send(proxy->loop, &proxy->stop);
}

void fault_proxy_close(struct fault_proxy *proxy)
{
    for (struct list *first; (first = list_first(&proxy->links));)
        link_free(OWNER_OF(first, struct link, node));
    ev_loop_destroy(proxy->loop);
    for (int i = 0; i < proxy->listener_count; i++)
        close(proxy->listeners[i].fd);
    if (proxy->unix_path)
        unlink(proxy->unix_path);
    free(proxy);
}
