#include "server/views/habits_reply.h"

#include "protocol/wire/habit_words.h"
#include "protocol/wire/placing.h"

struct noticed noticed_in(const struct habits *habits)
{
    struct noticed noticed = {.games = habits_games(habits)};
    noticed.count = habits_notice(habits, noticed.observations);
    return noticed;
}

void tell_noticed(struct reply *reply, const struct noticed *noticed)
{
    if (noticed && noticed->count == 0)
        reply_say(reply, NO_HABIT_YET);
    for (int i = 0; noticed && i < noticed->count; i++)
        reply_say(reply, "%s", habit_sentence(&noticed->observations[i]).text);
}

void reply_habits(struct reply *reply, const struct noticed *noticed)
{
    tell_noticed(reply, noticed);
    for (int i = 0; i < noticed->count; i++) {
        const struct observation *found = &noticed->observations[i];
        reply_row(reply);
        reply_text(reply, "habit", habit_name(found->kind));
        reply_number(reply, "seen", (uint64_t)found->seen);
        reply_number(reply, "of", (uint64_t)found->out_of);
        reply_text(reply, "cell",
                   found->square == NO_SQUARE ? "" : square_name(found->square).text);
        reply_end(reply);
    }
    reply_ok(reply, "habits");
    reply_number(reply, "count", (uint64_t)noticed->count);
    reply_number(reply, "games", (uint64_t)noticed->games);
    reply_end(reply);
}
