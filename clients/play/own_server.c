#include "clients/play/own_server.h"

#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 20 };

static const struct address shared_address = {.unix_path = "local.socket"};

static bool start(struct own_server *server)
{
    const char *options[8] = {"--idle-timeout", "0"};
    size_t count = 2;
    if (server->opponents[0] != '\0') {
        options[count++] = "--opponents";
        options[count++] = server->opponents;
    }
    if (server->lock < 0)
        return local_server_start(&server->process, server->program, options);
    unlink(shared_address.unix_path); /* a server that is dying may still listen there */
    options[count++] = "--data";
    options[count++] = server->data;
    return local_server_start_on_socket(&server->process, server->program, shared_address.unix_path,
                                        options);
}

/* A server locks the first byte of its file. That of a killed program outlasts the program's own
 * lock, and on macOS even serves on. */
static bool is_served(const char *data)
{
    struct flock first_byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    int file = open(data, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_locked = fcntl(file, F_GETLK, &first_byte) == 0 && first_byte.l_type != F_UNLCK;
    close(file);
    return is_locked;
}

bool own_server_take_over(struct own_server *server)
{
    if (server->lock < 0 || server->process.pid != 0 || is_served(server->data))
        return true;
    if (flock(server->lock, LOCK_EX | LOCK_NB) == 0)
        return start(server);
    if (errno == EWOULDBLOCK)
        return true;
    warn("cannot lock %s", server->data);
    return false;
}

/* A socket's path can have only about 100 bytes, so it is named from inside its folder. */
static bool enter_state_folder(struct own_server *server)
{
    char folder[PATH_MAX];
    if (!state_folder_path("", folder) || !state_folder_path("local.db", server->data))
        return false;
    if (chdir(folder) == 0)
        server->lock = open("local.lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (server->lock < 0)
        warn("cannot keep games in %s", folder);
    return server->lock >= 0;
}

/* The program that holds the lock may be just starting its server, or just stopping it. */
static bool start_or_join(struct own_server *server)
{
    micros deadline = clock_now() + reply_milliseconds() * MILLISECOND;
    struct link probe = {.socket = -1};
    while (!link_open_script(&probe, &shared_address)) {
        if (clock_now() > deadline) {
            warnx("another program holds %s, and does not answer", server->data);
            return false;
        }
        if (!own_server_take_over(server))
            return false;
        if (server->process.pid != 0)
            return true;
        poll(NULL, 0, RETRY_MILLISECONDS);
    }
    link_close(&probe);
    return true;
}

bool own_server_open(struct own_server *server, bool keeps_games, const char *opponents,
                     struct address *address)
{
    snprintf(server->program, sizeof server->program, "%s", beside_this_program("gridfired"));
    server->opponents_were_named = opponents != NULL;
    if (!realpath(opponents ? opponents : beside_this_program("../share/gridfire/opponents"),
                  server->opponents)) {
        server->opponents[0] = '\0';
        if (opponents) {
            warn("--opponents %s", opponents);
            return false;
        }
    }
    bool is_up = keeps_games ? enter_state_folder(server) && start_or_join(server) : start(server);
    if (!is_up && keeps_games)
        warnx("to play without keeping games, add --no-data");
    *address = keeps_games ? shared_address : server->process.address;
    return is_up;
}

void own_server_close(struct own_server *server)
{
    local_server_stop(&server->process, SIGTERM);
    if (server->lock >= 0)
        close(server->lock); /* only now is the data file free for the next server */
}
