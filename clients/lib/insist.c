/* gridfire_insist: a command that is sent again until it has a reply that will not change. */
#include "clients/lib/internal.h"

#include <poll.h>

enum { MOST_TRIES = 10, FIRST_PAUSE_MS = 50, LONGEST_PAUSE_MS = 2000 };

/* Human mode has short forms of FIRE, such as "b3" and "shoot b3". A verb begins with two letters,
 * and a cell does not. */
static bool may_fire(struct text word)
{
    bool is_verb =
        word.length >= 2 && ascii_is_letter(word.start[0]) && ascii_is_letter(word.start[1]);
    return !is_verb || text_is(word, "FIRE") || text_is(word, "shoot");
}

/* Sent twice, a FIRE with no number may cost two shots. */
static bool is_unnumbered_shot(struct text command)
{
    command = text_without_comment(command);
    if (!may_fire(text_take_word(&command)))
        return false;
    while (command.length > 0) {
        if (text_starts_with(text_take_word(&command), "shot="))
            return false;
    }
    return true;
}

static const struct gridfire_reply *insist(struct gridfire *connection, struct text command)
{
    int pause_ms = FIRST_PAUSE_MS;
    for (int tries = 1;; tries++) {
        const struct gridfire_reply *reply =
            gridfire_command(connection, "%.*s", (int)command.length, command.start);
        bool is_lost = reply->status == GRIDFIRE_LOST && !is_unnumbered_shot(command);
        if (tries == MOST_TRIES || !(is_lost || gridfire_refusal_may_pass(reply)))
            return reply;
        /* The connection has its own pauses before a new link. */
        if (!is_lost) {
            poll(NULL, 0, pause_ms);
            pause_ms = (int)earlier(2 * (micros)pause_ms, LONGEST_PAUSE_MS);
        }
    }
}

const struct gridfire_reply *gridfire_insist(struct gridfire *connection, const char *format, ...)
{
    if (gridfire_unanswered(connection) > 0)
        return gridfire_refuse(connection, GRIDFIRE_INVALID,
                               "earlier commands are still waiting for their replies");
    /* The arguments may belong to the last reply, so they are read only once. */
    struct buffer command = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&command, format, arguments);
    va_end(arguments);
    const struct gridfire_reply *reply =
        command.failed ? gridfire_refuse(connection, GRIDFIRE_INVALID, "out of memory")
                       : insist(connection, buffer_text(&command));
    buffer_free(&command);
    return reply;
}
