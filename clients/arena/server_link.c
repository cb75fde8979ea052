#include "clients/arena/server_link.h"

#include "clients/common/outbox.h"
#include "clients/os/descriptors.h"

#include <err.h>

static bool answers(const struct arena_server *server)
{
    struct server_link link;
    bool opened = server_link_open(&link, server);
    if (!opened)
        warnx("%s", server_link_problem(&link));
    server_link_close(&link);
    return opened;
}

bool arena_server_start(struct arena_server *server)
{
    if (!address_is_given(&server->address)) {
        server->own = own_referee_open();
        return server->own != NULL;
    }
    address_complete(&server->address);
    return answers(server);
}

void arena_server_stop(struct arena_server *server)
{
    own_referee_close(server->own);
}

bool server_link_open(struct server_link *link, const struct arena_server *server)
{
    *link = (struct server_link){.link.socket = -1};
    if (server->own)
        link->own = own_session_open(server->own);
    return link->own || link_open_script(&link->link, &server->address);
}

bool server_link_has_lapsed(const struct server_link *link)
{
    return !link->own && descriptor_peer_has_closed(link->link.socket);
}

bool server_link_is_ready(const struct server_link *link)
{
    return link->own && own_session_is_ready(link->own);
}

void server_link_send(struct server_link *link, struct text command)
{
    if (link->own) {
        own_session_send(link->own, command);
        return;
    }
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
    if (link->own)
        return own_session_read(link->own, line) ? SERVER_LINK_LINE : SERVER_LINK_WAITING;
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
    own_session_close(link->own);
    link_close(&link->link);
}
