#include "server/views/habits_reply.h"

#include "protocol/wire/placing.h"

/* The sentence is `lead`, any cell, and then so many out of so many `units`. */
static const struct {
    const char *name;
    const char *lead;
    const char *units;
} wordings[] = {
    [OBSERVED_REPEATS] = {"repeats", "you come back to an earlier fleet", "games"},
    [OBSERVED_EDGE] = {"edge", "your ships touch the edge", "ships"},
    [OBSERVED_INLAND] = {"inland", "your ships keep off the edge", "ships"},
    [OBSERVED_APART] = {"apart", "you keep your ships apart", "games"},
    [OBSERVED_TOGETHER] = {"together", "you put ships side by side", "games"},
    [OBSERVED_ACROSS] = {"across", "you lay your ships across", "ships"},
    [OBSERVED_DOWN] = {"down", "you lay your ships down the board", "ships"},
    [OBSERVED_QUARTER] = {"quarter", "you favour the corner at ", "ships"},
    [OBSERVED_OPENING] = {"opening", "you open fire at ", "games"},
};

struct noticed noticed_in(const struct habits *habits)
{
    struct noticed noticed = {.games = habits_games(habits)};
    noticed.count = habits_notice(habits, noticed.observations);
    return noticed;
}

static struct cell_name cell_of(const struct observation *observation)
{
    return observation->square == NO_SQUARE ? (struct cell_name){""} : square_name(observation->square);
}

void tell_noticed(struct reply *reply, const struct noticed *noticed)
{
    if (noticed && noticed->count == 0)
        reply_say(reply, "Adaptive has seen %d of your games, and is sure of no habit yet.", noticed->games);
    for (int i = 0; noticed && i < noticed->count; i++) {
        const struct observation *found = &noticed->observations[i];
        reply_say(reply, "%s that %s%s: %d %s of %d.", i == 0 ? "Adaptive has noticed" : "And", wordings[found->kind].lead, cell_of(found).text, found->seen, wordings[found->kind].units, found->out_of);
    }
}

void reply_habits(struct reply *reply, const struct noticed *noticed)
{
    tell_noticed(reply, noticed);
    for (int i = 0; i < noticed->count; i++) {
        const struct observation *found = &noticed->observations[i];
        reply_row(reply);
        reply_text(reply, "habit", wordings[found->kind].name);
        reply_number(reply, "seen", (uint64_t)found->seen);
        reply_number(reply, "of", (uint64_t)found->out_of);
        reply_text(reply, "cell", cell_of(found).text);
        reply_end(reply);
    }
    reply_ok(reply, "habits");
    reply_number(reply, "count", (uint64_t)noticed->count);
    reply_number(reply, "games", (uint64_t)noticed->games);
    reply_end(reply);
}
