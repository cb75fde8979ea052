#include "server/net/listener.h"

#include "server/net/admission.h"
#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <unistd.h>

#define ACCEPT_PAUSE_SECONDS 0.1

static void set_listening(struct server *server, bool on)
{
    for (int i = 0; i < server->listener_count; i++)
        (on ? ev_io_start : ev_io_stop)(server->loop, &server->listeners[i]);
}

static void on_pause_over(struct ev_loop *loop, ev_timer *pause, int events)
{
    (void)pause, (void)events;
    struct server *server = ev_userdata(loop);
    spare_fd_hold(&server->spare);
    set_listening(server, true);
}

/* A connection that cannot be accepted stays queued, and would make the loop spin. */
static void pause_accepting(struct server *server, const char *reason)
{
    log_throttled(LEVEL_ERROR, "cannot accept connections: %s", reason);
    set_listening(server, false);
    ev_timer_stop(server->loop, &server->accept_pause);
    ev_timer_set(&server->accept_pause, ACCEPT_PAUSE_SECONDS, 0);
    ev_timer_start(server->loop, &server->accept_pause);
}

/* False once there is no point in trying again on this turn. */
static bool accept_one(struct server *server, const ev_io *listener)
{
    int socket = socket_accept(listener->fd);
    if (socket >= 0) {
        admission_admit(server, socket);
        return true;
    }
    if (spare_fd_release_for_retry(&server->spare) && (socket = socket_accept(listener->fd)) >= 0) {
        server->referee.counters.refusals[LIMIT_OPEN_FILES]++;
        admission_turn_away(server, socket, "no descriptors are left");
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        pause_accepting(server, strerror(errno));
    }
    spare_fd_hold(&server->spare);
    return socket >= 0;
}

static void on_acceptable(struct ev_loop *loop, ev_io *listener, int events)
{
    if (events & EV_ERROR) {
        ev_io_set(listener, listener->fd, EV_READ); /* or libev takes it for watched already */
        pause_accepting(ev_userdata(loop), UNWATCHABLE);
        return;
    }
    for (int i = 0; i < ACCEPTS_AT_A_TIME; i++) {
        if (!accept_one(ev_userdata(loop), listener))
            break;
    }
}

static void add_listener(struct server *server, int socket)
{
    ev_io *listener = &server->listeners[server->listener_count++];
    ev_io_init(listener, on_acceptable, socket, EV_READ);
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
        add_listener(server, socket);
    }
    return true;
}

/* The default addresses are for a server that has been given no other. */
static bool listen_on_tcp(struct server *server)
{
    const struct net_settings *settings = &server->settings;
    if (!settings->has_tcp_option && (settings->unix_path || server->listener_count > 0))
        return true;
    int sockets[LISTENER_LIMIT];
    int count = sockets_listen(&settings->addresses, sockets);
    for (int i = 0; i < count; i++)
        add_listener(server, sockets[i]);
    return count > 0;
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
    add_listener(server, socket);
    return true;
}

bool listeners_open(struct server *server)
{
    ev_init(&server->accept_pause, on_pause_over);
    if (!take_passed_sockets(server) || !listen_on_tcp(server) || !listen_on_unix(server))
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
    own_file_remove(&server->unix_file); /* while no other server can take it for stale */
    while (server->listener_count > 0)
        close(server->listeners[--server->listener_count].fd);
}
