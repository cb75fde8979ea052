#include "server/commands/deferred.h"

enum { ANSWERS_AT_A_TIME = 32 };

static struct timed *defer(struct session *session, deferred_answer *answer)
{
    struct deferred *deferred = &session->extras->deferred;
    deferred->session = session;
    deferred->answer = answer;
    session->is_deferred = true;
    return &deferred->timed;
}

void defer_until(struct session *session, micros moment, deferred_answer *answer)
{
    session->extras->watching.match = 0;
    timed_schedule(&session->referee->deferred, defer(session, answer), moment);
}

void defer_until_round(struct session *session, struct match *match, deferred_answer *answer)
{
    list_append(&match->spectators, &defer(session, answer)->node);
}

void deferred_note_round(struct referee *referee, struct match *match)
{
    list_append_all(&referee->spectators, &match->spectators);
}

/* NULL if none is due. */
static struct deferred *next_due(const struct referee *referee)
{
    struct timed *due = timed_next_deadline(&referee->deferred) <= referee->now
                            ? timed_first(&referee->deferred)
                            : timed_first(&referee->spectators);
    return due ? OWNER_OF(due, struct deferred, timed) : NULL;
}

void deferred_tick(struct referee *referee)
{
    struct deferred *due = NULL;
    for (int i = 0; i < ANSWERS_AT_A_TIME && (due = next_due(referee)); i++) {
        session_stop_deferring(due->session);
        due->answer(due->session);
    }
}
