#include "clients/common/connection.h"

#include "clients/common/printable.h"
#include "protocol/base/base.h"

#include <err.h>
#include <stdlib.h>

enum { USUAL_TIMEOUT_SECONDS = 10 };

int chosen_timeout_seconds(void)
{
    const char *seconds = getenv("GRIDFIRE_TIMEOUT");
    if (!seconds || seconds[0] == '\0')
        return 0;
    return (int)flag_number("GRIDFIRE_TIMEOUT", seconds, 1, LONGEST_TIMEOUT_SECONDS);
}

int reply_milliseconds(void)
{
    int seconds = chosen_timeout_seconds();
    return (seconds > 0 ? seconds : USUAL_TIMEOUT_SECONDS) * 1000;
}

struct gridfire *connection_new(const struct address *address,
                                const struct credentials *credentials,
                                struct gridfire_options options)
{
    options.host = address->host;
    options.port = address->port;
    options.unix_path = address->unix_path;
    options.tls = address->has_tls ? GRIDFIRE_TLS_ON : GRIDFIRE_TLS_OFF;
    options.tls_ca = address->tls_ca;
    options.name = credentials ? credentials->name.text : "";
    options.key = credentials ? credentials->key : "";
    if (options.timeout_ms == 0)
        options.timeout_ms = reply_milliseconds();
    struct gridfire *connection = gridfire_new(&options);
    if (!connection)
        errx(EXIT_NO_SERVER, "out of memory");
    return connection;
}

int connection_report(const struct gridfire_reply *failure)
{
    printable_warn("%s", failure->sentence);
    return failure->status == GRIDFIRE_DENIED ? EXIT_REFUSED : EXIT_NO_SERVER;
}

const struct gridfire_reply *connection_next_by(struct gridfire *connection, micros *deadline)
{
    const struct gridfire_reply *reply = gridfire_next(connection);
    if (reply || *deadline == 0)
        return reply;
    micros left = *deadline - clock_now();
    if (left <= 0)
        *deadline = 0;
    return gridfire_next_within(connection, left > 0 ? (int)(left / MILLISECOND) + 1 : 0);
}

static void step(struct connection_watcher *watcher)
{
    /* The step may close the socket, and libev must have let go of it by then. */
    ev_io_stop(watcher->loop, &watcher->socket);
    gridfire_step(watcher->connection);
    for (const struct gridfire_reply *reply;
         watcher->connection && (reply = gridfire_next(watcher->connection));)
        watcher->handle(watcher->context, reply);
}

static void on_socket(struct ev_loop *loop, ev_io *socket, int events)
{
    (void)loop, (void)events;
    step(OWNER_OF(socket, struct connection_watcher, socket));
}

static void on_due(struct ev_loop *loop, ev_timer *due, int events)
{
    (void)loop, (void)events;
    step(OWNER_OF(due, struct connection_watcher, due));
}

/* The socket is set each time, since a new one may have the number of the last. */
static void before_waiting(struct ev_loop *loop, ev_prepare *prepare, int events)
{
    (void)events;
    struct connection_watcher *watcher =
        OWNER_OF(prepare, struct connection_watcher, before_waiting);
    struct gridfire *connection = watcher->connection;
    ev_io_stop(loop, &watcher->socket);
    ev_timer_stop(loop, &watcher->due);
    if (gridfire_descriptor(connection) >= 0) {
        ev_io_set(&watcher->socket, gridfire_descriptor(connection),
                  gridfire_wants_write(connection) ? EV_READ | EV_WRITE : EV_READ);
        ev_io_start(loop, &watcher->socket);
    }
    int due = gridfire_step_due_ms(connection);
    if (due != GRIDFIRE_FOREVER) {
        ev_timer_set(&watcher->due, due / 1000.0, 0);
        ev_timer_start(loop, &watcher->due);
    }
}

void connection_watcher_start(struct connection_watcher *watcher, struct ev_loop *loop,
                              struct gridfire *connection, reply_handler *handle, void *context)
{
    *watcher = (struct connection_watcher){
        .loop = loop, .connection = connection, .handle = handle, .context = context};
    ev_prepare_init(&watcher->before_waiting, before_waiting);
    /* It runs last, as the loop's other ev_prepare watchers may queue commands. */
    ev_set_priority(&watcher->before_waiting, EV_MINPRI);
    ev_init(&watcher->socket, on_socket);
    ev_init(&watcher->due, on_due);
    ev_prepare_start(loop, &watcher->before_waiting);
}

void connection_watcher_stop(struct connection_watcher *watcher)
{
    if (!watcher->connection)
        return;
    ev_prepare_stop(watcher->loop, &watcher->before_waiting);
    ev_io_stop(watcher->loop, &watcher->socket);
    ev_timer_stop(watcher->loop, &watcher->due);
    watcher->connection = NULL;
}
