#include "server/net/readiness.h"

#include "protocol/wire/version.h"
#include "server/os/port_file.h"
#include "server/os/systemd.h"

#include <err.h>
#include <errno.h>
#include <unistd.h>

/* The first TCP address, if there is one. */
static struct endpoint main_end(const struct server *server)
{
    for (int i = 0; i < server->listener_count; i++) {
        struct endpoint end = socket_local_end(server->listeners[i].fd);
        if (endpoint_is_tcp(end))
            return end;
    }
    return socket_local_end(server->listeners[0].fd);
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

static void say_how_to_play(const struct endpoint *end)
{
    bool anywhere = strcmp(end->host, "0.0.0.0") == 0 || strcmp(end->host, "::") == 0;
    const char *host = anywhere ? "localhost" : end->host;
    if (endpoint_is_tcp(*end))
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
    if (!referee->settings.players_path && store_was_converted(referee->saver.store) &&
        !list_is_empty(&referee->leagues.all))
        log_line(LEVEL_WARNING, "the converted file has leagues, and anyone can take their "
                                "players' names until a start with --players");
}

static void notify(const char *state)
{
    if (!systemd_notify(state))
        log_line(LEVEL_WARNING, "cannot send %s to NOTIFY_SOCKET: %s", state, strerror(errno));
}

bool readiness_announce(struct server *server)
{
    struct endpoint end = main_end(server);
    if (server->settings.port_path && !write_port_file(server, &end))
        return false;
    for (int i = 0; i < server->listener_count; i++)
        log_announce("listening on %s", socket_local_end(server->listeners[i].fd).both);
    say_where_games_are(&server->referee);
    say_how_to_play(&end);
    if (log_has_file()) /* which outlasts a crash, and has nothing else to date the restart */
        log_line(LEVEL_INFO, "started version " GRIDFIRE_VERSION " as process %ld, games: %zu",
                 (long)getpid(), referee_game_count(&server->referee));
    notify("READY=1");
    return true;
}

void readiness_withdraw(struct server *server)
{
    own_file_remove(&server->port_file);
    notify("STOPPING=1");
}
