#include "clients/arena/own_referee.h"

#include "protocol/base/base.h"
#include "server/commands/commands.h"

#include <err.h>
#include <stdlib.h>

/* Room for every bot's game. Finished ones that failed bots have left behind make way. */
enum { GAME_LIMIT = 4096 };

#define DAY (86400 * SECOND)

struct own_session {
    struct session session;
    struct buffer queued; /* commands behind one that waits */
    size_t taken;         /* of the session's replies */
};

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

struct referee *own_referee_open(void)
{
    struct referee_settings settings = {.game_ttl = DAY, .move_time = DAY, .max_games = GAME_LIMIT};
    struct referee *referee = malloc(sizeof *referee);
    if (!referee)
        err(EXIT_USAGE, "cannot hold the referee");
    if (!referee_open(referee, &settings, 0)) {
        own_referee_close(referee);
        return NULL;
    }
    commands_attach(referee, (struct transport){.wake = wake_nobody, .has_left = has_never_left});
    return referee;
}

void own_referee_close(struct referee *referee)
{
    if (referee)
        referee_close(referee);
    free(referee);
}

static void run(struct own_session *own, struct text command)
{
    commands_run(&own->session, command);
    referee_commit(own->session.referee);
    own->session.unsaved = false;
}

struct own_session *own_session_open(struct referee *referee)
{
    struct own_session *own = calloc(1, sizeof *own);
    if (!own)
        err(EXIT_USAGE, "cannot hold a session");
    session_start(&own->session, referee);
    run(own, text_of("MODE script"));
    own->taken = own->session.reply.out.length;
    return own;
}

void own_session_send(struct own_session *own, struct text command)
{
    if (own->taken == own->session.reply.out.length)
        own->taken = own->session.reply.out.length = 0;
    if (session_is_waiting(&own->session) || own->queued.length > 0)
        buffer_printf(&own->queued, "%.*s\n", (int)command.length, command.start);
    else
        run(own, command);
}

static bool can_run_queued(const struct own_session *own)
{
    return own->queued.length > 0 && !session_is_waiting(&own->session);
}

bool own_session_is_ready(const struct own_session *own)
{
    return own->taken < own->session.reply.out.length || can_run_queued(own);
}

bool own_session_read(struct own_session *own, struct text *line)
{
    while (can_run_queued(own)) {
        struct text rest = buffer_text(&own->queued);
        run(own, text_take_until(&rest, '\n'));
        buffer_consume(&own->queued, own->queued.length - rest.length);
    }
    if (own->queued.failed || own->session.reply.out.failed)
        errx(EXIT_USAGE, "cannot hold a reply");
    struct text rest = buffer_text(&own->session.reply.out);
    text_skip(&rest, own->taken);
    if (rest.length == 0)
        return false;
    *line = text_take_until(&rest, '\n');
    own->taken += line->length + 1;
    return true;
}

void own_session_close(struct own_session *own)
{
    if (!own)
        return;
    session_end(&own->session);
    buffer_free(&own->session.reply.out);
    buffer_free(&own->queued);
    free(own);
}
