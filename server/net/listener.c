#include "server/net/listener.h"

#include "server/net/admission.h"

#include <errno.h>
#include <unistd.h>

enum { ACCEPTS_AT_A_TIME = 32 };
#define ACCEPT_PAUSE_SECONDS 0.1

static int accept_from(const ev_io *listener)
{
    return accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

static void set_listening(struct server *server, bool on)
{
    for (int i = 0; i < server->listener_count; i++)
        (on ? ev_io_start : ev_io_stop)(server->loop, &server->listeners[i]);
}

static void on_pause_over(struct ev_loop *loop, ev_timer *pause, int events)
{
    (void)pause, (void)events;
    struct server *server = ev_userdata(loop);
    spare_hold(&server->spare);
    set_listening(server, true);
}

/* A connection that cannot be accepted stays queued, and would make the loop spin. */
static void pause_accepting(struct server *server, const char *reason)
{
    log_throttled("cannot accept connections: %s", reason);
    set_listening(server, false);
    ev_timer_stop(server->loop, &server->accept_pause);
    ev_timer_set(&server->accept_pause, ACCEPT_PAUSE_SECONDS, 0);
    ev_timer_start(server->loop, &server->accept_pause);
}

/* False once there is no point in trying again on this turn. */
static bool accept_one(struct server *server, const ev_io *listener)
{
    int socket = accept_from(listener);
    if (socket >= 0) {
        admission_admit(server, socket);
        return true;
    }
    if (spare_rescues(&server->spare) && (socket = accept_from(listener)) >= 0)
        admission_turn_away(socket, "no descriptors are left");
    else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)
        pause_accepting(server, strerror(errno));
    spare_hold(&server->spare);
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

static void announce(const struct server *server)
{
    for (int i = 0; i < server->listener_count; i++)
        log_line("listening on %s", socket_local_end(server->listeners[i].fd).both);
    struct endpoint end = socket_local_end(server->listeners[0].fd);
    bool anywhere = strcmp(end.host, "0.0.0.0") == 0 || strcmp(end.host, "::") == 0;
    const char *host = anywhere ? "localhost" : end.host;
    log_line("to play, in another terminal: nc %s %s  or  telnet %s %s", host, end.port, host,
             end.port);
}

bool listeners_open(struct server *server)
{
    int sockets[LISTENER_LIMIT];
    server->listener_count = sockets_listen(&server->settings.addresses, sockets);
    if (server->listener_count == 0)
        return false;
    for (int i = 0; i < server->listener_count; i++)
        ev_io_init(&server->listeners[i], on_acceptable, sockets[i], EV_READ);
    ev_init(&server->accept_pause, on_pause_over);
    spare_hold(&server->spare);
    set_listening(server, true);
    announce(server);
    return true;
}

void listeners_close(struct server *server)
{
    set_listening(server, false);
    ev_timer_stop(server->loop, &server->accept_pause);
    spare_release(&server->spare);
    while (server->listener_count > 0)
        close(server->listeners[--server->listener_count].fd);
}
