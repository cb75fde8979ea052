#include "server/commands/reviewing.h"

#include "server/commands/answers.h"
#include "server/commands/deferred.h"
#include "server/views/review_reply.h"

#include <stdlib.h>

/* Under the classic rules the odds are many times quicker. */
enum { CLASSIC_SHOTS_AT_A_TIME = 8 };

/* True once it has replied. */
static bool go_on(struct session *session)
{
    struct review *review = session->extras->review;
    int allowed = rules_are_equal(&review->rules, &classic_rules) ? CLASSIC_SHOTS_AT_A_TIME : 1;
    for (; allowed > 0 && review->done < review->count; allowed--)
        review_step(review);
    if (review->done < review->count)
        return false;
    reply_review(&session->reply, review);
    free(review);
    session->extras->review = NULL;
    return true;
}

static void answer_review(struct session *session)
{
    if (go_on(session))
        answers_finish(session, NULL);
    else
        defer_next_slice(session, answer_review);
}

bool on_review(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct seat *seat = session->player.seat;
    if (!record_is_over(record_of(seat)))
        return REFUSE(why, ERR_HIDDEN, "a review comes after the game; play on, or RESIGN");
    if (record_rounds_lost(record_of(seat)) > 0)
        return REFUSE(
            why, ERR_NOT_READY,
            "this game began under release 1.0.0, which did not keep the order of its shots");
    if (!session_extras(session, why))
        return false;
    if (!(session->extras->review = malloc(sizeof *session->extras->review)))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    review_start(session->extras->review, record_of(seat), seat->side);
    session->was_slow = true;
    if (!go_on(session))
        defer_next_slice(session, answer_review);
    return true;
}
