/* OPPONENTS: who can be played, as rows for programs and as a list for people. */
#include "server/commands/internal.h"

#include <stdio.h>

struct tally {
    struct reply *reply;
    struct reply
        for_people; /* Their list is kept apart, so that it follows the rows in one piece. */
    uint64_t count;
    struct name first;
};

/* With the margins, these keep a line within 80 columns. */
enum { NAME_WIDTH = 12, ABOUT_WIDTH = 62 };

/* Consumes as many words as fit. A word that is too long is cut between two UTF-8 characters. */
static struct text take_line_of_about(struct text *rest)
{
    struct text line = *rest;
    if (line.length > ABOUT_WIDTH) {
        line.length = ABOUT_WIDTH;
        while (line.length > 1 && (line.start[line.length] & 0xC0) == 0x80)
            line.length--;
        size_t blank = line.length;
        while (blank > 0 && line.start[blank] != ' ')
            blank--;
        line.length = blank > 0 ? blank : line.length;
    }
    text_skip(rest, line.length);
    text_skip_blanks(rest);
    return line;
}

static void say_opponent(struct reply *reply, const struct opponent_entry *entry)
{
    char about[sizeof "BROKEN: " + sizeof(struct refusal)];
    snprintf(about, sizeof about, "%s%s", entry->is_broken ? "BROKEN: " : "", entry->about);
    struct text rest = text_of(about);
    const char *name = entry->name;
    if (rest.length == 0 || strlen(name) > NAME_WIDTH) {
        reply_say(reply, "  %s", name);
        name = "";
    }
    for (; rest.length > 0; name = "") {
        struct text line = take_line_of_about(&rest);
        reply_say(reply, "  %-*s %.*s", NAME_WIDTH, name, (int)line.length, line.start);
    }
}

static void write_opponent(void *context, const struct opponent_entry *entry)
{
    struct tally *tally = context;
    struct reply *reply = tally->reply;
    reply_row(reply);
    reply_text(reply, "name", entry->name);
    reply_text(reply, "kind", entry->kind);
    reply_text(reply, "game", entry->game ? entry->game->name : "");
    reply_text(reply, "state", !entry->game ? "unread" : entry->is_broken ? "broken" : "ok");
    reply_phrase(reply, "about", entry->about);
    reply_end(reply);
    if (reply->human)
        say_opponent(&tally->for_people, entry);
    if (tally->count++ == 0)
        text_to_name(text_of(entry->name), &tally->first);
}

bool on_opponents(struct session *session, const struct command *command, struct refusal *why)
{
    const struct game_kind *game =
        command->word.length > 0 ? kind_find(command->word) : game_kinds[0];
    if (!game)
        return REFUSE(why, ERR_UNKNOWN_GAME, "'%s' is not a game; type %s",
                      text_quote(command->word).text,
                      games_listed("OPPONENTS ", ", ", " or ").text);
    struct reply *reply = &session->reply;
    struct tally tally = {reply, *reply, .count = 0};
    tally.for_people.out = (struct buffer){0};
    tally.for_people.at_prompt = false;
    session->was_slow = true;
    opponents_list(&session->referee->opponents, game, write_opponent, &tally);
    if (tally.count > 0)
        reply_say(reply, "To play one of these, type NEW %s and its name:", game->name);
    else
        reply_say(reply, "This server has no config file for %s.", game->title);
    struct text lines = buffer_text(&tally.for_people.out);
    buffer_append(&reply->out, lines.start, lines.length);
    reply->out.failed |= tally.for_people.out.failed;
    buffer_free(&tally.for_people.out);
    reply_ok(reply, "opponents");
    reply_number(reply, "count", tally.count);
    reply_text(reply, "default", game->has_opponents ? tally.first.text : "");
    reply_end(reply);
    return true;
}
