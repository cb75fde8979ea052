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
    reply_say_lines(reply,
                    "  board           see the game again, and how to come back to it\n"
                    "  board n         of a large board, see the rows from N; also: all, mine\n"
                    "  history, rules  see the moves so far, or this game's rules\n"
                    "  resign          give the game up\n"
                    "  again           start another like it\n"
                    "  menu            choose another game or opponent\n"
                    "  resume ID       go on with a game that you have left\n"
                    "  scores          see the high scores\n"
                    "  colour off      do without colours; also: colour on\n"
                    "  quit            leave\n");
    reply_say(reply, "For the rules, type %s; for more, help all.",
              games_listed("help ", ", ", " or ").text);
}

/* A newcomer's first screen has only what it takes to play a game. */
static void help_for_newcomer(struct session *session)
{
    static const char *const needed[] = {"NEW",    "PLACE",  "FIRE",      "HINT",   "STATUS",
                                         "RESIGN", "RESUME", "OPPONENTS", "SCORES", "QUIT"};
    struct reply *reply = &session->reply;
    reply_say(reply, "Type PLAY for a menu, colours and prompts; or play with these commands:");
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        list_verb(reply, verb_find(session->referee->verbs, text_of(needed[i])));
    reply_say(reply, "For short: b3, b3 down, random, board, again, give up, q.");
    for (int i = 0; game_kinds[i]; i++)
        reply_say(reply, "%s: %s", game_kinds[i]->title, game_kinds[i]->summary);
    reply_say_wrapped(reply, "For the rules, type %s.", games_listed("HELP ", ", ", " or ").text);
    reply_say(reply, "HELP fire explains that command, and HELP all lists every one.");
}

/* So that a person's list fits the screen, it only names the commands that few people need. */
static void list_verbs(struct session *session)
{
    struct reply *reply = &session->reply;
    for (const struct verb *verb = session->referee->verbs; verb->name; verb++) {
        if (!reply->human || verb->group <= FOR_ANYONE)
            list_verb(reply, verb);
    }
    struct paragraph others = {.reply = reply};
    paragraph_add(&others, "HELP also explains");
    for (const struct verb *verb = session->referee->verbs; verb->name; verb++) {
        if (verb->group > FOR_ANYONE)
            paragraph_add(&others, "%s%c", verb->name, verb[1].name ? ',' : '.');
    }
    paragraph_end(&others);
}

/* People may also ask about things that are not verbs, but that a verb's details explain. */
static const struct verb *find_topic(const struct session *session, struct text word)
{
    static const char *const topics[][2] = {{"play", "MODE"},
                                            {"colour", "MODE"},
                                            {"color", "MODE"},
                                            {"board", "STATUS"},
                                            {"adaptive", "HABITS"}};
    for (size_t i = 0; i < COUNT_OF(topics) && session->reply.human; i++) {
        if (text_is(word, topics[i][0]))
            word = text_of(topics[i][1]);
    }
    return verb_find(session->referee->verbs, word);
}

bool on_help(struct session *session, const struct command *command, struct refusal *why)
{
    struct reply *reply = &session->reply;
    const struct verb *verb = find_topic(session, command->word);
    const struct game_kind *kind = kind_find(command->word);
    bool is_all = text_is(command->word, "all") || text_is(command->word, "commands");
    if (reply->play && command->word.length == 0)
        help_for_play(session);
    else if (reply->human && command->word.length == 0)
        help_for_newcomer(session);
    else if (command->word.length == 0 || (reply->human && is_all))
        list_verbs(session);
    else if (verb)
        explain_verb(session, verb);
    else if (kind)
        explain_game(session, kind);
    else
        return REFUSE(why, ERR_SYNTAX,
                      "'%s' is not a topic; type HELP alone, or with a command or a game",
                      text_quote(command->word).text);
    reply_ok(reply, "help");
    reply_end(reply);
    return true;
}
