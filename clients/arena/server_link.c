#include "clients/arena/server_link.h"

#include "clients/common/outbox.h"

#include <err.h>
#include <signal.h>

static bool answers(const struct arena_server *server)
{
    struct server_link link;
    bool opened = server_link_open(&link, server);
    if (!opened)
        warnx("%s", server_link_problem(&link));
    server_link_close(&link);
    return opened;
}

/* The private server's clocks are out of the way: the arena keeps the time. */
bool arena_server_start(struct arena_server *server)
{
    static const char *const settings[] = {"--idle-timeout", "0", "--move-time", "86400", NULL};
    if (server->address.host || server->address.port != 0)
        address_complete(&server->address);
    else if (local_server_start(&server->local, beside_this_program("gridfired"), settings))
        server->address = server->local.address;
    else
        return false;
    return answers(server);
}

void arena_server_stop(struct arena_server *server)
{
    local_server_stop(&server->local, SIGKILL);
}

bool server_link_open(struct server_link *link, const struct arena_server *server)
{
    return link_open_script(&link->link, &server->address);
}

void server_link_send(struct server_link *link, struct text command)
{
    outbox_add(&link->link.out, (struct frame){FRAME_LINE, command});
    link_flush(&link->link);
}

struct pollfd server_link_poll_entry(const struct server_link *link)
{
    return link_poll_entry(&link->link);
}

void server_link_receive(struct server_link *link)
{
    line_reader_fill(&link->link.in, link->link.socket); /* the next read finds a close again */
    link->no_wait = timeout_start(0);
}

enum server_link_status server_link_read(struct server_link *link, struct text *line)
{
    enum link_status status = link_read_answer_within(&link->link, line, &link->no_wait);
    if (status == LINK_CLOSED)
        return SERVER_LINK_BROKEN;
    return status == LINK_LINE ? SERVER_LINK_LINE : SERVER_LINK_WAITING;
}

const char *server_link_problem(const struct server_link *link)
{
    return link->link.problem;
}

void server_link_close(struct server_link *link)
{
    link_close(&link->link);
}
