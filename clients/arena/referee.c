/* The referee of a run: the server's own, in this process and with no socket, or else a server that
 * libgridfire talks to. The time of the first stands still, since the arena keeps the clocks. */
#include "clients/arena/playing.h"
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/os/descriptors.h"
#include "server/commands/commands.h"

#include <err.h>
#include <stdlib.h>

/* There is room for every bot's game. Finished ones that failed bots have left behind make way. */
enum { GAME_LIMIT = 4096 };

#define DAY (86400 * SECOND)

struct referee_link {
    struct gridfire *server; /* If this is NULL, the session is in use. */
    struct ev_loop *loop;
    struct connection_watcher watcher;
    char problem[256];

    struct session session; /* With a server, only the buffer for its replies is used. */
    struct buffer queued;   /* The commands behind one that waits. */
    size_t taken;           /* How much of the replies has been read. */
};

/* ---- The arena's own referee ---- */

/* The arena looks at each session that is owed a reply. */
static void wake_nobody(void *context, struct session *session)
{
    (void)context, (void)session;
}

static bool has_never_left(struct session *session)
{
    (void)session;
    return false;
}

static bool open_own(struct arena_referee *referee)
{
    struct referee_settings settings = {.game_ttl = DAY, .move_time = DAY, .max_games = GAME_LIMIT};
    referee->own = malloc(sizeof *referee->own);
    if (!referee->own)
        err(EXIT_USAGE, "cannot hold the referee");
    if (!referee_open(referee->own, &settings, 0))
        return false;
    commands_attach(referee->own,
                    (struct transport){.wake = wake_nobody, .has_left = has_never_left});
    return true;
}

static void run(struct referee_link *link, struct text command)
{
    commands_run(&link->session, command);
    referee_commit(link->session.referee);
    link->session.unsaved = false;
}

static void run_queued(struct referee_link *link)
{
    while (link->queued.length > 0 && !session_is_waiting(&link->session)) {
        struct text rest = buffer_text(&link->queued);
        run(link, text_take_until(&rest, '\n'));
        buffer_consume(&link->queued, link->queued.length - rest.length);
    }
}

/* ---- A server ---- */

static void take_reply(void *context, const struct gridfire_reply *reply)
{
    struct referee_link *link = context;
    struct buffer *replies = &link->session.reply.out;
    if (reply->status == GRIDFIRE_OK || reply->status == GRIDFIRE_ERR) {
        for (size_t i = 0; i < reply->row_count; i++)
            buffer_printf(replies, "%s\n", reply->rows[i]);
        buffer_printf(replies, "%s\n", reply->line);
    } else if (reply->status != GRIDFIRE_CONNECTED) {
        snprintf(link->problem, sizeof link->problem, "%s", reply->sentence);
    }
    if (gridfire_unanswered(link->server) == 0)
        connection_watcher_stop(&link->watcher);
}

/* The seats time the server, since only they know when a reply waits for the other bot. */
static void connect_to_server(struct referee_link *link, const struct address *address)
{
    link->server = connection_new(address, NULL, (struct gridfire_options){0});
    take_reply(link, gridfire_connect(link->server));
    gridfire_set_timeout(link->server, GRIDFIRE_FOREVER);
}

static void send_to_server(struct referee_link *link, struct text command)
{
    if (!gridfire_send(link->server, "%.*s", TEXT_ARGUMENTS(command))) {
        buffer_add(&link->session.reply.out, "ERR syntax the line has a control character\n");
        return;
    }
    gridfire_flush(link->server);
    if (!link->watcher.connection)
        connection_watcher_start(&link->watcher, link->loop, link->server, take_reply, link);
}

/* ---- Either of them ---- */

bool arena_referee_start(struct arena_referee *referee, struct address *address)
{
    referee->address = address;
    if (!address_is_given(address))
        return open_own(referee);
    address_complete(address);
    referee->patience = reply_milliseconds() * MILLISECOND;
    struct referee_link *link = referee_link_open(referee, NULL);
    bool answers = !referee_link_problem(link);
    if (!answers)
        printable_warn("%s", referee_link_problem(link));
    referee_link_close(link);
    return answers;
}

void arena_referee_stop(struct arena_referee *referee)
{
    if (referee->own)
        referee_close(referee->own);
    free(referee->own);
}

struct referee_link *referee_link_open(const struct arena_referee *referee, struct ev_loop *loop)
{
    struct referee_link *link = calloc(1, sizeof *link);
    if (!link)
        err(EXIT_USAGE, "cannot hold a session");
    link->loop = loop;
    if (!referee->own) {
        connect_to_server(link, referee->address);
        return link;
    }
    session_start(&link->session, referee->own);
    run(link, text_of("MODE script"));
    link->taken = link->session.reply.out.length;
    return link;
}

void referee_link_close(struct referee_link *link)
{
    if (!link)
        return;
    connection_watcher_stop(&link->watcher);
    if (!link->server)
        session_end(&link->session);
    gridfire_free(link->server);
    buffer_free(&link->session.reply.out);
    buffer_free(&link->queued);
    free(link);
}

const char *referee_link_problem(const struct referee_link *link)
{
    return link->problem[0] != '\0' ? link->problem : NULL;
}

bool referee_link_has_lapsed(const struct referee_link *link)
{
    return link->server && (!gridfire_is_connected(link->server) ||
                            descriptor_peer_has_closed(gridfire_descriptor(link->server)));
}

void referee_link_send(struct referee_link *link, struct text command)
{
    if (link->taken == link->session.reply.out.length)
        link->taken = link->session.reply.out.length = 0;
    if (link->server)
        send_to_server(link, command);
    else if (session_is_waiting(&link->session) || link->queued.length > 0)
        buffer_printf(&link->queued, "%.*s\n", TEXT_ARGUMENTS(command));
    else
        run(link, command);
}

bool referee_link_read(struct referee_link *link, struct text *line)
{
    run_queued(link);
    if (link->queued.failed || link->session.reply.out.failed)
        errx(EXIT_USAGE, "cannot hold a reply");
    struct text rest = buffer_text(&link->session.reply.out);
    text_skip(&rest, link->taken);
    if (rest.length == 0)
        return false;
    *line = text_take_until(&rest, '\n');
    link->taken += line->length + 1;
    return true;
}
