#include "clients/common/reply_limit.h"

#include "protocol/wire/wire.h"

#include <err.h>

enum { USUAL_SECONDS = 30 };

/* The mode and the game are known only when the commands before this one have been answered. So a
 * command is noted as the set of things that must hold for it to wait. */
enum { WAITS_ALWAYS = 0, IN_MATCH = 1, IN_HUMAN_MODE = 2, WAITS_NEVER = 4 };

static bool asks_for_player(struct text options)
{
    while (options.length > 0) {
        struct text word = text_take_word(&options);
        if (text_starts_with(word, "room=") || text_starts_with(word, "league="))
            return true;
    }
    return false;
}

/* No command begins so, and every way to write a cell does: B3, B 3, (B,3) and 2,3. */
static bool may_be_cell(struct text word)
{
    return word.length < 2 || !ascii_is_letter(word.start[0]) || !ascii_is_letter(word.start[1]);
}

static char when_it_waits(struct text rest)
{
    struct text verb = text_take_word(&rest);
    if (text_is(verb, "WATCH") || (text_is(verb, "NEW") && asks_for_player(rest)))
        return WAITS_ALWAYS;
    if (text_is(verb, "FIRE"))
        return IN_MATCH;
    /* The rest are the short forms of NEW and FIRE, from server/commands/phrases.c. */
    if ((text_is(verb, "play") || text_is(verb, "battleship")) && asks_for_player(rest))
        return IN_HUMAN_MODE;
    if (text_is(verb, "again") || text_is(verb, "rematch") || text_is(verb, "play") ||
        text_is(verb, "shoot") || may_be_cell(verb))
        return IN_HUMAN_MODE | IN_MATCH;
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
    bool shows_game = strcmp(reply->word, "new") == 0 || strcmp(reply->word, "resumed") == 0 ||
                      strcmp(reply->word, "status") == 0;
    /* ADMIN resume also answers "resumed", but of a league, and so with no id. */
    if (shows_game && gridfire_get(reply, "id")[0] != '\0')
        limit->is_in_match = strcmp(gridfire_get(reply, "opponent"), "player") == 0;
    if (strcmp(reply->word, "login") == 0) /* It may have taken up a match, and does not say. */
        limit->is_in_match = true;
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
    int needs = is_due ? limit->waits.bytes[limit->answered] : WAITS_NEVER;
    int holds = (limit->is_in_match ? IN_MATCH : 0) | (limit->is_human ? IN_HUMAN_MODE : 0);
    return (needs & ~holds) == 0 ? GRIDFIRE_FOREVER : USUAL_SECONDS * 1000;
}

void reply_limit_free(struct reply_limit *limit)
{
    buffer_free(&limit->waits);
}
