#include "server/commands/session.h"

#include "protocol/strategy/strategy.h"
#include "server/views/replies.h"

#include <stdlib.h>

void session_start(struct session *session, struct referee *referee)
{
    *session = (struct session){.referee = referee, .reply.human = true};
    session->number = (uint32_t)++referee->sessions_ever;
    referee->sessions++;
    reply_say(&session->reply,
              "Welcome to Gridfire. Type PLAY; or NEW battleship, NEW robots or HELP.");
}

struct extras *session_extras(struct session *session, struct refusal *why)
{
    if (session->extras)
        return session->extras;
    session->extras = calloc(1, sizeof *session->extras);
    if (session->extras)
        list_init(&session->extras->deferred.timed.node);
    else
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return session->extras;
}

void session_stop_deferring(struct session *session)
{
    if (session->is_deferred)
        list_remove(&session->extras->deferred.timed.node);
    session->is_deferred = false;
}

static void free_extras(struct session *session)
{
    if (!session->extras)
        return;
    buffer_free(&session->extras->config);
    buffer_free(&session->extras->asked_about);
    free(session->extras->review);
    free(session->extras->habits);
    free(session->extras);
    session->extras = NULL;
}

size_t session_bytes_held(const struct session *session)
{
    const struct extras *extras = session->extras;
    size_t bytes = session->reply.out.capacity;
    if (!extras)
        return bytes;
    return bytes + sizeof *extras + extras->config.capacity + extras->asked_about.capacity +
           (extras->review ? sizeof *extras->review : 0) +
           (extras->habits ? sizeof *extras->habits : 0);
}

void session_note_eof(struct session *session)
{
    rooms_give_up(&session->referee->rooms, &session->player);
}

void session_end(struct session *session)
{
    if (session->ended)
        return;
    rooms_leave(&session->player);
    session->awaits_round = false;
    session_stop_deferring(session);
    table_let_go(&session->referee->table, &session->player);
    quota_give_back(&session->player.quota, RESOURCE_CONNECTIONS);
    free_extras(session);
    session->referee->sessions--;
    session->ended = true;
}

void session_refuse(struct session *session, const struct refusal *why)
{
    session->referee->counters.errors[why->code]++;
    reply_error(&session->reply, why);
}

void session_dismiss(struct session *session, const struct refusal *why)
{
    if (!session->ended)
        session_refuse(session, why);
    session_end(session);
}

/* With an id it fits 80 columns, so that it can be copied in one piece. */
void session_say_goodbye(struct session *session, enum error_code code)
{
    struct view view = session_view(session);
    const char *cause = code == ERR_IDLE ? "nothing came for too long" : "the server is stopping";
    struct refusal why;
    if (!session_has_running_game(session))
        refusal_set(&why, code, "%s; connect again %s", cause,
                    code == ERR_IDLE ? "to play" : "later");
    else if (code == ERR_SHUTDOWN && !session->referee->settings.data_path)
        refusal_set(&why, code, "%s, and keeps no games; connect again later for a new one", cause);
    else
        refusal_set(&why, code, "%s; within %s, RESUME %s",
                    code == ERR_IDLE ? "silent too long" : "server stopping",
                    time_to_resume(&view).text, view.seat->id.text);
    session_dismiss(session, &why);
}
