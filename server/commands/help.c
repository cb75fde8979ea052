/* HELP, which is made from the table of commands and from what each game says of itself. */
#include "server/commands/internal.h"

static void list_verb(struct reply *reply, const struct verb *verb)
{
    if (reply->human) {
        reply_say(reply, "  %-26s %s", verb_usage(verb).text, verb->summary);
    } else {
        reply_row(reply);
        reply_text(reply, "command", verb->name);
        reply_end(reply);
    }
}

void explain_new(struct session *session)
{
    for (int i = 0; game_kinds[i]; i++)
        reply_say_lines(&session->reply, game_kinds[i]->usage);
    reply_say_lines(&session->reply,
                    "For other boards, fleets and turns, add the options of HELP rules.\n"
                    "The same seed and moves give the same game. Your old game is resigned.\n");
}

void explain_rules(struct session *session)
{
    struct reply *reply = &session->reply;
    for (int i = 0; game_kinds[i]; i++) {
        const struct rule_option *options = game_kinds[i]->options;
        if (options[0].key)
            reply_say(reply, "NEW %s takes these:", game_kinds[i]->name);
        for (int j = 0; j < MOST_RULE_OPTIONS && options[j].key; j++)
            reply_say(reply, "  %-21s   %s", options[j].example, options[j].meaning);
    }
    reply_say(reply, "Other options refine the one of rules=. SCORES takes them all, too.");
}

void explain_resume(struct session *session)
{
    reply_say(&session->reply, "A game that is left alone can be resumed for %s.",
              time_span_of(session->referee->settings.game_ttl).text);
}

/* For people, HELP leagues is the way to all the commands of leagues. */
void explain_leagues(struct session *session)
{
    for (const struct verb *verb = session->referee->verbs; verb->name; verb++) {
        if (session->reply.human && verb->group == FOR_LEAGUES && verb->explain != explain_leagues)
            list_verb(&session->reply, verb);
    }
}

static void explain_verb(struct session *session, const struct verb *verb)
{
    list_verb(&session->reply, verb);
    if (verb->details)
        reply_say_lines(&session->reply, verb->details);
    if (verb->explain)
        verb->explain(session);
}

static void explain_game(struct session *session, const struct game_kind *kind)
{
    struct reply *reply = &session->reply;
    const struct seat *seat = session->player.seat;
    reply_say_lines(reply, kind->help);
    if (seat && rules_spelling(&record_of(seat)->rules).keys != 0)
        reply_say(reply, "Your game differs from that; RULES says how.");
    for (const struct verb *verb = session->referee->verbs; verb->name; verb++) {
        if (!reply->human && verb_serves(verb, kind))
            list_verb(reply, verb);
    }
}

/* Before a game is chosen, it shows what can be typed in each. */
static void help_for_play(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct seat *seat = session->player.seat;
    reply_say(reply, "  b3              fire at row B, column 3");
    for (int i = 0; game_kinds[i]; i++) {
        if (game_kinds[i]->shorthand && (!seat || record_of(seat)->rules.kind == game_kinds[i]))
            reply_say_lines(reply, game_kinds[i]->shorthand);
    }
    reply_say_lines(reply, "  board           see the game again, and its id\n"
                           "  history, rules  see the moves so far, or this game's rules\n"
                           "  resign          give the game up\n"
                           "  again           start another like it\n"
                           "  menu            choose another game\n"
                           "  scores          see the high scores\n"
                           "  quit            leave\n");
    reply_say(reply, "For the rules, type %s; for more, help commands.",
              games_listed("help ", ", ", " or ").text);
}

/* A program is given every verb, and a person only those that a newcomer needs. */
static void help_overview(struct session *session)
{
    struct reply *reply = &session->reply;
    for (int i = 0; game_kinds[i]; i++)
        reply_say(reply, "%s: %s", game_kinds[i]->title, game_kinds[i]->summary);
    for (const struct verb *verb = session->referee->verbs; verb->name; verb++) {
        if (!reply->human || verb->group <= FOR_ANYONE)
            list_verb(reply, verb);
    }
    reply_say(reply, "For short: b3, b3 down, random, board, again, give up, q; PLAY has a menu.");
    reply_say_wrapped(reply, "There is more in %s, and for contests HELP leagues.",
                      games_listed("HELP ", ", ", ", ").text);
}

/* People may also ask about two things that are not verbs, but that a verb's details explain. */
static const struct verb *find_topic(const struct session *session, struct text word)
{
    if (session->reply.human && text_is(word, "play"))
        word = text_of("MODE");
    if (session->reply.human && text_is(word, "adaptive"))
        word = text_of("HABITS");
    return verb_find(session->referee->verbs, word);
}

bool on_help(struct session *session, const struct command *command, struct refusal *why)
{
    struct reply *reply = &session->reply;
    const struct verb *verb = find_topic(session, command->word);
    const struct game_kind *kind = kind_find(command->word);
    if (reply->play && command->word.length == 0)
        help_for_play(session);
    else if (command->word.length == 0 || (reply->human && text_is(command->word, "commands")))
        help_overview(session);
    else if (verb)
        explain_verb(session, verb);
    else if (kind)
        explain_game(session, kind);
    else
        return REFUSE(why, ERR_SYNTAX,
                      "'%s' is not a topic; type HELP alone, or with a command, %s",
                      text_quote(command->word).text, games_listed("", ", ", " or ").text);
    reply_ok(reply, "help");
    reply_end(reply);
    return true;
}
