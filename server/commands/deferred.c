#include "server/commands/deferred.h"

enum { SPECTATORS_AT_A_TIME = 32 };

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

/* A queue of their own, so that a crowd of them does not hold up those that wait for a moment. */
void defer_next_slice(struct session *session, deferred_answer *answer)
{
    session->extras->watching.match = 0;
    list_append(&session->referee->sliced, &defer(session, answer)->node);
}

void defer_until_round(struct session *session, struct match *match, deferred_answer *answer)
{
    list_append(&match->spectators, &defer(session, answer)->node);
}

void deferred_note_round(struct referee *referee, struct match *match)
{
    list_append_all(&referee->spectators, &match->spectators);
}

static void answer_first(struct list *queue)
{
    struct deferred *due = OWNER_OF(timed_first(queue), struct deferred, timed);
    session_stop_deferring(due->session);
    due->answer(due->session);
}

/* Of those that wait for a moment only one, since it may be a large league's standings. */
void deferred_tick(struct referee *referee)
{
    if (timed_next_deadline(&referee->deferred) <= referee->now)
        answer_first(&referee->deferred);
    if (!list_is_empty(&referee->sliced))
        answer_first(&referee->sliced);
    for (int i = 0; i < SPECTATORS_AT_A_TIME && !list_is_empty(&referee->spectators); i++)
        answer_first(&referee->spectators);
}
