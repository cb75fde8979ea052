#include "server/net/admission.h"

#include "server/net/turns.h"

#include <stdlib.h>
#include <unistd.h>

#define FULL_SENTENCE "the server has no room for another connection; try again later"
#define NO_MEMORY "no memory is left"

static void log_refusal(int socket, const char *reason)
{
    log_throttled(LEVEL_WARNING, "turned a client away: %s (from %s)", reason,
                  socket_remote_end(socket).host);
}

void admission_turn_away(struct server *server, int socket, const char *reason)
{
    server->referee.counters.errors[ERR_FULL]++;
    log_refusal(socket, reason);
    socket_say_last_words(socket, text_of("ERR full " FULL_SENTENCE "\n"));
    close(socket);
}

static void give_up_watching(struct server *server, struct connection *connection)
{
    log_refusal(connection->watcher.fd, UNWATCHABLE);
    if (connection->session.reply.out.length == 0 && !connection->session.ended)
        socket_say_last_words(connection->watcher.fd, text_of("ERR full " FULL_SENTENCE "\n"));
    connection_destroy(server, connection);
}

static void on_ready(struct ev_loop *loop, ev_io *watcher, int events)
{
    struct server *server = ev_userdata(loop);
    struct connection *connection = OWNER_OF(watcher, struct connection, watcher);
    if (events & EV_ERROR) {
        give_up_watching(server, connection);
    } else if (connection->queue == QUEUE_DRAINING) {
        if (!socket_discard_input(watcher->fd))
            connection_destroy(server, connection);
    } else if (events & EV_WRITE) {
        server_now(server);
        connection_settle(server, connection);
    } else {
        turns_receive(server, connection);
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
        log_throttled(LEVEL_WARNING,
                      "to make room, dropped a client whose last replies waited for the data file");
    socket_discard_input(connection->watcher.fd);
    connection_destroy(server, connection);
}

static bool check_limits(struct server *server, struct connection *connection, struct refusal *why)
{
    int socket = connection->watcher.fd;
    struct quotas *quotas = &server->referee.quotas;
    if (server->referee.sessions > server->settings.max_connections) {
        log_refusal(socket, "--max-connections is reached");
        return REFUSE_AT_LIMIT(&connection->session, LIMIT_CONNECTIONS, why, ERR_FULL,
                               FULL_SENTENCE);
    }
    struct client_address address;
    socket_client_address(socket, address.bytes);
    struct quota *quota = connection->session.player.quota = quotas_connect(quotas, &address);
    if (!quota) {
        log_refusal(socket, NO_MEMORY);
        return REFUSE(why, ERR_FULL, SHORT_OF_MEMORY);
    }
    if (quota->used[RESOURCE_CONNECTIONS] > QUOTA_FEW &&
        server->referee.sessions > quota_open_share(server->settings.max_connections)) {
        log_refusal(socket, "the last tenth of --max-connections is for addresses with few");
        return REFUSE_AT_LIMIT(&connection->session, LIMIT_CONNECTIONS, why, ERR_FULL,
                               "the server keeps its last connections for addresses that have "
                               "few; close some of yours, or try again later");
    }
    if (quota_allows(quota, RESOURCE_CONNECTIONS, 0))
        return true;
    log_refusal(socket, "--max-connections-per-address is reached");
    return REFUSE_AT_LIMIT(
        &connection->session, LIMIT_CONNECTIONS_PER_ADDRESS, why, ERR_FULL,
        "your address has as many connections as this server allows one address (%u); "
        "close one, and try again",
        quotas->limits[RESOURCE_CONNECTIONS]);
}

void admission_admit(struct server *server, int socket)
{
    limit_closing_sockets(server);
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        admission_turn_away(server, socket, NO_MEMORY);
        return;
    }
    server_now(server);
    server->open_sockets++;
    ev_io_init(&connection->watcher, on_ready, socket, 0);
    list_init(&connection->in_queue);
    list_init(&connection->in_work);
    list_init(&connection->in_closing);
    list_init(&connection->in_owed);
    list_init(&connection->in_holders);
    session_start(&connection->session, &server->referee);
    if (server->referee.settings.verbose)
        log_line(LEVEL_DEBUG, "client %u: connected from %s", connection->session.number,
                 socket_remote_end(socket).both);
    struct refusal why;
    if (!check_limits(server, connection, &why)) {
        buffer_free(&connection->session.reply.out); /* no welcome for one who cannot stay */
        session_dismiss(&connection->session, &why);
    }
    connection_settle(server, connection);
}
