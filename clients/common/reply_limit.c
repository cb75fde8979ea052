#include "clients/common/reply_limit.h"

#include "protocol/wire/wire.h"

#include <err.h>

enum { USUAL_SECONDS = 30 };

/* Whether a FIRE waits is known only when the commands before it have been answered. */
enum { WAITS_NEVER, WAITS_IN_MATCH, WAITS_ALWAYS };

static char when_it_waits(struct text command)
{
    struct text verb = text_take_word(&command);
    if (text_is(verb, "WATCH"))
        return WAITS_ALWAYS;
    if (text_is(verb, "FIRE"))
        return WAITS_IN_MATCH;
    while (text_is(verb, "NEW") && command.length > 0) {
        struct text word = text_take_word(&command);
        if (text_starts_with(word, "room=") || text_starts_with(word, "league="))
            return WAITS_ALWAYS;
    }
    return WAITS_NEVER;
}

void reply_limit_add(struct reply_limit *limit, struct text command)
{
    buffer_append(&limit->waits, (const char[]){when_it_waits(command)}, 1);
    if (limit->waits.failed)
        errx(EXIT_USAGE, "out of memory");
}

void reply_limit_answer(struct reply_limit *limit, const struct gridfire_reply *reply)
{
    bool takes_up_game = strcmp(reply->word, "new") == 0 || strcmp(reply->word, "resumed") == 0;
    /* ADMIN resume also answers "resumed", but of a league, and so with no id. */
    if (takes_up_game && gridfire_get(reply, "id")[0] != '\0')
        limit->is_in_match = strcmp(gridfire_get(reply, "opponent"), "player") == 0;
    if (strcmp(reply->word, "mode") == 0)
        limit->is_human = strcmp(gridfire_get(reply, "mode"), "human") == 0;
    if (limit->answered < limit->waits.length && ++limit->answered > limit->waits.length / 2) {
        buffer_consume(&limit->waits, limit->answered);
        limit->answered = 0;
    }
}

int reply_limit_milliseconds(const struct reply_limit *limit)
{
    if (limit->chosen_seconds > 0)
        return limit->chosen_seconds * 1000;
    bool is_due = limit->answered < limit->waits.length;
    int waits = is_due ? limit->waits.bytes[limit->answered] : WAITS_NEVER;
    if (limit->is_human || waits == WAITS_ALWAYS || (waits == WAITS_IN_MATCH && limit->is_in_match))
        return GRIDFIRE_FOREVER;
    return USUAL_SECONDS * 1000;
}

void reply_limit_free(struct reply_limit *limit)
{
    buffer_free(&limit->waits);
}
