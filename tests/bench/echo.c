/* The benchmark's limit: a libev loop that sends back what it reads, and does nothing else. */
#include "server/os/os.h"

#include <ev.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void on_readable(struct ev_loop *loop, ev_io *client, int events)
{
    (void)events;
    char bytes[4096];
    ssize_t count = recv(client->fd, bytes, sizeof bytes, 0);
    if (count > 0 && send(client->fd, bytes, (size_t)count, MSG_NOSIGNAL) == count)
        return;
    ev_io_stop(loop, client);
    close(client->fd);
    free(client);
}

static void on_acceptable(struct ev_loop *loop, ev_io *listener, int events)
{
    (void)events;
    int socket = accept(listener->fd, NULL, NULL);
    ev_io *client = socket >= 0 ? malloc(sizeof *client) : NULL;
    if (!client)
        return;
    ev_io_init(client, on_readable, socket, EV_READ);
    ev_io_start(loop, client);
}

int main(void)
{
    int sockets[LISTENER_LIMIT];
    if (sockets_listen(&(struct addresses){{"127.0.0.1"}, 1, 0}, "--port", sockets) == 0)
        return EXIT_FAILURE;
    fprintf(stderr, "listening on %s\n", socket_local_end(sockets[0]).both);
    ev_io listener;
    ev_io_init(&listener, on_acceptable, sockets[0], EV_READ);
    ev_io_start(EV_DEFAULT, &listener);
    ev_run(EV_DEFAULT, 0);
    return EXIT_SUCCESS;
}
