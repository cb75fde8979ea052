/* Listens, decides which clients are let in, and announces that the server is ready. */
#include "server/net/loop.h"

#include "protocol/wire/wire.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define FULL_SENTENCE "the server has no room for another connection; try again later"
#define NO_MEMORY "no memory is left"

/* This is what EV_ERROR from libev means. */
#define UNWATCHABLE "the system will not watch another socket"

/* ---- Who is let in ---- */

static void log_refusal(int socket, const char *reason)
{
    log_throttled(LEVEL_WARNING, "turned a client away: %s (from %s)", reason,
                  socket_remote_end(socket).host);
}

/* Says ERR full and closes the socket at once, which needs no memory. A client of the TLS port
 * could not read that, and gets only the close. `reason` is for the log. */
static void turn_away(struct server *server, int socket, bool is_for_tls, const char *reason)
{
    server->referee->counters.errors[ERR_FULL]++;
    log_refusal(socket, reason);
    socket_say_last_words(socket, text_of(is_for_tls ? "" : "ERR full " FULL_SENTENCE "\n"));
    close(socket);
}

static void give_up_watching(struct server *server, struct connection *connection)
{
    log_refusal(connection->watcher.fd, UNWATCHABLE);
    if (connection->session.reply.out.length == 0 && !connection->session.ended)
        connection_say_last_words(connection, text_of("ERR full " FULL_SENTENCE "\n"));
    connection_destroy(server, connection);
}

/* libev calls this when a client's socket can be read or written. */
static void on_ready(struct ev_loop *loop, ev_io *watcher, int events)
{
    struct server *server = ev_userdata(loop);
    struct connection *connection = OWNER_OF(watcher, struct connection, watcher);
    if (events & EV_ERROR) {
        give_up_watching(server, connection);
    } else if (connection->queue == QUEUE_DRAINING) {
        if (!socket_discard_input(watcher->fd))
            connection_destroy(server, connection);
    } else if (connection_is_in_handshake(connection)) {
        handshake_line_up(server, connection);
    } else if ((tls_of(connection) ? tls_of(connection)->events : events) & EV_WRITE) {
        server_now(server);
        connection_flush(server, connection);
    } else {
        turns_receive(server, connection);
    }
}

/* Among the oldest closing connections, finds one whose replies have all arrived, so that it has
 * nothing to lose. If there is none, it returns the oldest. */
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

/* Counts the connection against its address. Returns false, and fills in `why`, if there is no room
 * for it. */
static bool check_limits(struct server *server, struct connection *connection, struct refusal *why)
{
    int socket = connection->watcher.fd;
    struct quotas *quotas = &server->referee->quotas;
    if (server->referee->sessions > server->settings.max_connections) {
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
        server->referee->sessions > quota_open_share(server->settings.max_connections)) {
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

/* Takes over the socket and starts a session, which greets the client or says that we are full. */
static void admit(struct server *server, int socket, bool is_for_tls)
{
    limit_closing_sockets(server);
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        turn_away(server, socket, is_for_tls, NO_MEMORY);
        return;
    }
    server_now(server);
    server->open_sockets++;
    ev_io_init(&connection->watcher, on_ready, socket, 0);
    list_init(&connection->in_queue);
    list_init(&connection->in_work);
    list_init(&connection->in_closing);
    list_init(&connection->in_owed);
    list_init(&connection->in_by_size);
    session_start(&connection->session, server->referee);
    if (server->referee->settings.verbose)
        log_line(LEVEL_DEBUG, "client %u: connected from %s", connection->session.number,
                 socket_remote_end(socket).both);
    struct refusal why;
    if (!check_limits(server, connection, &why)) {
        buffer_free(&connection->session.reply.out); /* Take back the greeting. */
        session_dismiss(&connection->session, &why);
    }
    if (is_for_tls && !handshake_begin(server, connection))
        connection_drop_for_memory(server, connection);
    else
        connection_flush(server, connection);
}

/* ---- Listening ---- */

#define ACCEPT_PAUSE_SECONDS 0.1

static void set_listening(struct server *server, bool on)
{
    for (int i = 0; i < server->listener_count; i++)
        (on ? ev_io_start : ev_io_stop)(server->loop, &server->listeners[i].watcher);
}

static void on_pause_over(struct ev_loop *loop, ev_timer *pause, int events)
{
    (void)pause, (void)events;
    struct server *server = ev_userdata(loop);
    spare_fd_hold(&server->spare);
    set_listening(server, true);
}

/* A connection that cannot be accepted stays queued, which would make the loop spin. So we stop
 * listening for a moment. */
static void pause_accepting(struct server *server, const char *reason)
{
    log_throttled(LEVEL_ERROR, "cannot accept connections: %s", reason);
    set_listening(server, false);
    ev_timer_stop(server->loop, &server->accept_pause);
    ev_timer_set(&server->accept_pause, ACCEPT_PAUSE_SECONDS, 0);
    ev_timer_start(server->loop, &server->accept_pause);
}

/* Returns false once there is no point in trying again in this turn of the loop. */
static bool accept_one(struct server *server, const struct listening_socket *listener)
{
    int socket = socket_accept(listener->watcher.fd);
    if (socket >= 0) {
        admit(server, socket, listener->is_for_tls);
        return true;
    }
    if (spare_fd_release_for_retry(&server->spare) &&
        (socket = socket_accept(listener->watcher.fd)) >= 0) {
        server->referee->counters.refusals[LIMIT_OPEN_FILES]++;
        turn_away(server, socket, listener->is_for_tls, "no descriptors are left");
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        pause_accepting(server, strerror(errno));
    }
    spare_fd_hold(&server->spare);
    return socket >= 0;
}

static void on_acceptable(struct ev_loop *loop, ev_io *listener, int events)
{
    if (events & EV_ERROR) {
        /* Without this, libev would think that the kernel still watches the socket. */
        ev_io_set(listener, listener->fd, EV_READ);
        pause_accepting(ev_userdata(loop), UNWATCHABLE);
        return;
    }
    for (int i = 0; i < ACCEPTS_AT_A_TIME; i++) {
        if (!accept_one(ev_userdata(loop), OWNER_OF(listener, struct listening_socket, watcher)))
            break;
    }
}

static void add_listener(struct server *server, int socket, bool is_for_tls)
{
    struct listening_socket *listener = &server->listeners[server->listener_count++];
    ev_io_init(&listener->watcher, on_acceptable, socket, EV_READ);
    listener->is_for_tls = is_for_tls;
}

static struct endpoint listener_end(const struct server *server, int number)
{
    return socket_local_end(server->listeners[number].watcher.fd);
}

static bool has_tls_port(const struct net_settings *settings, int socket)
{
    uint64_t port = 0;
    return settings->has_tls_port &&
           text_to_number(text_of(socket_local_end(socket).port), &port) &&
           port == (uint64_t)settings->tls_port;
}

static bool take_passed_sockets(struct server *server)
{
    int count = systemd_socket_count();
    if (count > LISTENER_LIMIT) {
        warnx("LISTEN_FDS can be %d at most", LISTENER_LIMIT);
        return false;
    }
    for (int socket = FIRST_PASSED_SOCKET; socket < FIRST_PASSED_SOCKET + count; socket++) {
        if (!socket_is_stream_listener(socket)) {
            warnx("descriptor %d of LISTEN_FDS is no listening stream socket; the socket unit "
                  "needs ListenStream= and Accept=no",
                  socket);
            return false;
        }
        socket_prepare_listener(socket);
        add_listener(server, socket, has_tls_port(&server->settings, socket));
    }
    return true;
}

static bool listen_at(struct server *server, const struct addresses *addresses, bool is_for_tls)
{
    int sockets[LISTENER_LIMIT];
    int count = sockets_listen(addresses, is_for_tls ? "--tls-port" : "--port", sockets);
    for (int i = 0; i < count; i++)
        add_listener(server, sockets[i], is_for_tls);
    return count > 0;
}

/* The default addresses are used only if the server has been given nowhere else to listen. Beside
 * a TLS port the plain one stays on loopback, unless the network is trusted. */
static bool listen_on_tcp(struct server *server)
{
    const struct net_settings *settings = &server->settings;
    if (!settings->has_tcp_option && (settings->unix_path || server->listener_count > 0))
        return true;
    struct addresses addresses = settings->addresses;
    if (settings->has_tls_port && !settings->plain_login)
        addresses.count = 0;
    return listen_at(server, &addresses, false);
}

/* If systemd has passed sockets with the TLS port, those are all that it gets. */
static bool listen_for_tls(struct server *server)
{
    bool is_needed = server->settings.has_tls_port;
    for (int i = 0; i < server->listener_count; i++)
        is_needed &= !server->listeners[i].is_for_tls;
    struct addresses addresses = server->settings.addresses;
    addresses.port = server->settings.tls_port;
    if (!is_needed || listen_at(server, &addresses, true))
        return true;
    if (server->listener_count > 0 && addresses.port != 0 &&
        addresses.port == server->settings.addresses.port)
        warnx("%d is both the TLS port and the plain port; give the plain one another number with "
              "--port",
              addresses.port);
    return false;
}

static bool listen_on_unix(struct server *server)
{
    const char *path = server->settings.unix_path;
    if (!path)
        return true;
    int socket = unix_socket_listen(path, server->settings.unix_mode);
    if (socket < 0)
        return false;
    own_file_note(&server->unix_file, path);
    add_listener(server, socket, false);
    return true;
}

bool listeners_open(struct server *server)
{
    ev_init(&server->accept_pause, on_pause_over);
    if (!take_passed_sockets(server) || !listen_on_tcp(server) || !listen_for_tls(server) ||
        !listen_on_unix(server))
        return false;
    spare_fd_hold(&server->spare);
    set_listening(server, true);
    return true;
}

void listeners_close(struct server *server)
{
    set_listening(server, false);
    ev_timer_stop(server->loop, &server->accept_pause);
    spare_fd_release(&server->spare);
    /* Remove the file while we still listen. Afterwards another server might be replacing it. */
    own_file_remove(&server->unix_file);
    while (server->listener_count > 0)
        close(server->listeners[--server->listener_count].watcher.fd);
}

/* It goes by the sockets themselves, so it holds for a host's name and for systemd's too. */
bool listeners_keep_keys_safe(const struct server *server)
{
    if (!server->referee->settings.players_path || server->settings.plain_login)
        return true;
    for (int i = 0; i < server->listener_count; i++) {
        struct endpoint end = listener_end(server, i);
        if (server->listeners[i].is_for_tls || endpoint_is_local(&end))
            continue;
        warnx("the keys of --players would cross the network unencrypted, to %s; %s, or add "
              "--plain-login if you trust the network",
              end.both,
              i < systemd_socket_count() ? "make that socket's port the --tls-port"
                                         : "add --tls-port, --tls-cert and --tls-key");
        return false;
    }
    return true;
}

/* ---- Announcing ---- */

/* Returns the number of the first plain TCP listener, or else of the first for TLS, or else of the
 * first Unix socket. */
static int main_listener(const struct server *server)
{
    int first_for_tls = -1;
    for (int i = 0; i < server->listener_count; i++) {
        if (!server->listeners[i].is_for_tls && endpoint_is_tcp(listener_end(server, i)))
            return i;
        if (server->listeners[i].is_for_tls && first_for_tls < 0)
            first_for_tls = i;
    }
    return first_for_tls < 0 ? 0 : first_for_tls;
}

static bool write_port_file(struct server *server, const struct endpoint *end)
{
    const char *path = server->settings.port_path;
    if (!endpoint_is_tcp(*end)) {
        warnx("--port-file has no port to give, as LISTEN_FDS has only Unix sockets; add --port");
        return false;
    }
    if (!port_file_write(path, end->port))
        return false;
    own_file_note(&server->port_file, path);
    return true;
}

static void say_how_to_play(const struct endpoint *end, bool is_for_tls)
{
    bool anywhere = strcmp(end->host, "0.0.0.0") == 0 || strcmp(end->host, "::") == 0;
    const char *host = anywhere ? "localhost" : end->host;
    if (is_for_tls)
        log_announce("to play, in another terminal: ncat --ssl %s %s", host, end->port);
    else if (endpoint_is_tcp(*end))
        log_announce("to play, in another terminal: nc %s %s  or  telnet %s %s", host, end->port,
                     host, end->port);
    else
        log_announce("to play, in another terminal: nc -U %s", end->both);
}

static void say_where_games_are(const struct referee *referee)
{
    if (referee->settings.data_path && referee->settings.is_data_usual)
        log_announce("games are kept in %s", referee->settings.data_path);
    if (!referee->settings.players_path && referee->accounts.count > 0)
        log_line(LEVEL_WARNING,
                 "%zu names in the data file have owners, and stay closed without --players",
                 referee->accounts.count);
    if (!referee->settings.players_path && store_lacked_owners(referee->saver.store) &&
        !list_is_empty(&referee->leagues.all))
        log_line(LEVEL_WARNING, "the converted file has leagues, and anyone can take their "
                                "players' names until a start with --players");
}

static void notify(const char *state)
{
    if (!systemd_notify(state))
        log_line(LEVEL_WARNING, "cannot send %s to NOTIFY_SOCKET: %s", state, strerror(errno));
}

bool announce_ready(struct server *server)
{
    int chosen = main_listener(server);
    struct endpoint end = listener_end(server, chosen);
    if (server->settings.port_path && !write_port_file(server, &end))
        return false;
    for (int i = 0; i < server->listener_count; i++)
        log_announce("listening %son %s", server->listeners[i].is_for_tls ? "for TLS " : "",
                     listener_end(server, i).both);
    say_where_games_are(server->referee);
    say_how_to_play(&end, server->listeners[chosen].is_for_tls);
    /* A log file outlasts a crash, and nothing else in it would show when the server restarted. */
    if (log_has_file())
        log_line(LEVEL_INFO, "started version " GRIDFIRE_VERSION " as process %ld, games: %zu",
                 (long)getpid(), referee_game_count(server->referee));
    notify("READY=1");
    return true;
}

void announce_stopping(struct server *server)
{
    own_file_remove(&server->port_file);
    notify("STOPPING=1");
}
