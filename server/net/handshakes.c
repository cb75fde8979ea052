/* A connection to the TLS port, until its handshake is over. It has a session from the start, so it
 * counts against every limit, and its greeting waits among its replies. */
#include "server/net/loop.h"

#include <stdlib.h>

/* A handshake costs as much as hundreds of commands. So in each turn of the loop they get only this
 * long in all, and a crowd of newcomers cannot hold up those who play. */
#define HANDSHAKES_TIME (2 * MILLISECOND)

#define NEEDS_TLS                                                                                  \
    "ERR denied this port speaks only TLS; connect with gridfire's --tls or --tls-ca FILE, or "    \
    "with ncat --ssl\n"

bool handshake_begin(struct server *server, struct connection *connection)
{
    struct encryption *tls = calloc(1, sizeof *tls);
    if (!tls || !tls_open(&tls->link, &server->settings.identity, connection->watcher.fd)) {
        free(tls);
        return false;
    }
    tls->connection = connection;
    tls->peer = socket_remote_end(connection->watcher.fd);
    list_init(&tls->in_line);
    connection->watcher.data = tls;
    connection_watch(server, connection, EV_READ);
    return true;
}

void handshake_line_up(struct server *server, struct connection *connection)
{
    connection_watch(server, connection, 0);
    list_append(&server->handshakes, &tls_of(connection)->in_line);
}

/* Tells a client that does not speak TLS, in plain text, and closes. None of its input is run. */
static void refuse_plain_text(struct server *server, struct connection *connection)
{
    connection_end_tls(connection);
    session_end(&connection->session);
    buffer_free(&connection->session.reply.out);
    buffer_add(&connection->session.reply.out, NEEDS_TLS);
    server->referee->counters.errors[ERR_DENIED]++;
    connection_flush(server, connection);
}

static void log_failure(const struct connection *connection, const char *reason)
{
    log_throttled(LEVEL_WARNING, "a TLS handshake failed: %s (from %s)", reason,
                  tls_of(connection)->peer.host);
}

static void go_on(struct server *server, struct connection *connection)
{
    const char *reason = NULL;
    enum handshake outcome = tls_shake_hands(&tls_of(connection)->link, &reason);
    if (outcome == HANDSHAKE_DONE) {
        connection_flush(server, connection);
    } else if (outcome == HANDSHAKE_NOT_TLS) {
        log_failure(connection, "the client sent plain text");
        refuse_plain_text(server, connection);
    } else if (outcome == HANDSHAKE_FAILED) {
        if (reason)
            log_failure(connection, reason);
        connection_destroy(server, connection);
    } else {
        connection_watch(server, connection, outcome == HANDSHAKE_NEEDS_READ ? EV_READ : EV_WRITE);
    }
}

void handshakes_serve(struct server *server)
{
    micros until = server_real_time(server) + HANDSHAKES_TIME;
    for (struct list *first; (first = list_first(&server->handshakes));) {
        list_remove(first);
        go_on(server, OWNER_OF(first, struct encryption, in_line)->connection);
        if (server_real_time(server) >= until)
            return;
    }
}

void handshake_time_out(struct server *server, struct connection *connection)
{
    const struct encryption *tls = tls_of(connection);
    session_count_refusal(&connection->session, LIMIT_STALL_TIME);
    log_failure(connection, "it took longer than --stall-timeout");
    /* One that has sent nothing is most likely a person at nc, who waits for the greeting. */
    if (!tls_has_begun(&tls->link) && list_is_empty(&tls->in_line))
        refuse_plain_text(server, connection);
    else
        connection_destroy(server, connection);
}
