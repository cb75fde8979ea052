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
    const struct quota *quota = connection->session.player.quota; /* NULL if it was turned away */
    bool has_few = quota && quota->used[RESOURCE_CONNECTIONS] <= QUOTA_FEW;
    connection_watch(server, connection, 0);
    list_append(&server->handshakes[has_few ? HANDSHAKES_OF_FEW : HANDSHAKES_OF_CROWDS],
                &tls_of(connection)->in_line);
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

static void advance_handshake(struct server *server, struct connection *connection)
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
        connection_flush(server, connection); /* It sends nothing yet, but counts the memory. */
    }
}

static void serve_lane(struct server *server, struct list *lane)
{
    micros until = server_real_time(server) + HANDSHAKES_TIME / HANDSHAKE_LANES;
    for (struct list *first; (first = list_first(lane));) {
        list_remove(first);
        advance_handshake(server, OWNER_OF(first, struct encryption, in_line)->connection);
        if (server_real_time(server) >= until)
            return;
    }
}

void handshakes_serve(struct server *server)
{
    for (int i = 0; i < HANDSHAKE_LANES; i++)
        serve_lane(server, &server->handshakes[i]);
}

void handshake_time_out(struct server *server, struct connection *connection)
{
    const struct encryption *tls = tls_of(connection);
    session_count_refusal(&connection->session, LIMIT_STALL_TIME);
    log_failure(connection, "it took longer than --stall-timeout");
    /* One that has sent nothing is most likely a person at nc, who waits for the greeting. */
    if (tls_bytes_read(&tls->link) == 0 && list_is_empty(&tls->in_line))
        refuse_plain_text(server, connection);
    else
        connection_destroy(server, connection);
}
