#include "protocol/wire/command.h"

#include "protocol/wire/suggest.h"

/* A parser consumes its arguments from `rest`; whatever it leaves there is refused. */
typedef bool argument_parser(struct text *rest, struct command *command, struct refusal *why);

static bool parse_word(struct text *rest, struct command *command, struct refusal *why)
{
    (void)why;
    command->word = text_take_word(rest);
    return true;
}

static bool take_game(struct text *rest, struct command *command, struct refusal *why)
{
    command->word = text_take_word(rest);
    const char *verb = verb_help(command->verb)->name;
    return !memchr(command->word.start, '=', command->word.length) ||
           REFUSE(why, ERR_SYNTAX, "name the game first: %s battleship or %s robots", verb, verb);
}

static unsigned rule_options_of(struct text game)
{
    return text_is(game, "robots") ? OPTION_RULES | OPTION_ROBOT_RULES : OPTION_RULES;
}

static bool parse_scores(struct text *rest, struct command *command, struct refusal *why)
{
    return take_game(rest, command, why) &&
           options_parse(rest, OPTION_LIMIT | rule_options_of(command->word), &command->options,
                         why);
}

static bool parse_results(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse(rest, OPTION_ROOM | OPTION_LIMIT, &command->options, why);
}

static bool parse_new(struct text *rest, struct command *command, struct refusal *why)
{
    if (!take_game(rest, command, why))
        return false;
    unsigned allowed = OPTION_SEED | OPTION_NAME | rule_options_of(command->word);
    if (!text_is(command->word, "robots"))
        allowed |= OPTION_OPPONENT | OPTION_ROOM | OPTION_AGAINST | OPTION_WAIT | OPTION_CONFIG |
                   OPTION_LEAGUE;
    if (!options_parse(rest, allowed, &command->options, why))
        return false;
    unsigned given = command->options.given;
    if (given & OPTION_LEAGUE)
        return (given & ~(unsigned)(OPTION_LEAGUE | OPTION_NAME | OPTION_WAIT)) == 0 ||
               REFUSE(why, ERR_SYNTAX,
                      "the league chooses your opponent; add only name=, wait= and its rules");
    if ((given & OPTION_ROOM) && (given & (OPTION_SEED | OPTION_OPPONENT)))
        return REFUSE(why, ERR_SYNTAX,
                      "room= goes with neither seed= nor opponent=; leave them out");
    if ((given & OPTION_CONFIG) && (given & (OPTION_ROOM | OPTION_OPPONENT)))
        return REFUSE(why, ERR_SYNTAX, "config= is the opponent; leave out opponent= and room=");
    if (!(given & OPTION_ROOM) && (given & (OPTION_AGAINST | OPTION_WAIT)))
        return REFUSE(why, ERR_SYNTAX, "against= and wait= are for two players; add room=NAME");
    return true;
}

static bool parse_place(struct text *rest, struct command *command, struct refusal *why)
{
    struct text ahead = *rest;
    command->at_random = text_is(text_take_word(&ahead), "random");
    if (!command->at_random)
        return placement_parse(rest, &command->placement, why);
    *rest = ahead;
    command->afresh = text_is(text_take_word(&ahead), "all");
    if (command->afresh)
        *rest = ahead;
    return true;
}

bool refuse_as_target(struct text cells, struct refusal *why)
{
    return REFUSE(why, ERR_SYNTAX,
                  "'%s' is not one cell; give row then column, as in FIRE B3 or FIRE 2,3",
                  text_quote(cells).text);
}

OUT_OF_LINE static bool parse_salvo(struct text rest, struct command *command, struct refusal *why)
{
    for (command->target_count = 0; rest.length > 0; cell_skip_separator(&rest)) {
        if (command->target_count == LARGEST_SALVO)
            return REFUSE(why, ERR_SYNTAX, "no salvo has over %d shots", LARGEST_SALVO);
        if (!cell_take(&rest, &command->targets[command->target_count++]))
            return refuse_as_target(command->target_count > 2 ? rest : command->word, why);
    }
    return command->target_count > 1 || refuse_as_target(command->word, why);
}

static bool parse_fire(struct text *rest, struct command *command, struct refusal *why)
{
    command->word = *rest;
    command->target_count = 1;
    text_skip(rest, rest->length);
    return cell_parse_alone(command->word, &command->targets[0]) ||
           parse_salvo(command->word, command, why);
}

static bool parse_hint(struct text *rest, struct command *command, struct refusal *why)
{
    struct text name = command->word = text_take_word(rest);
    if (name.length == 0 || text_is(name, "random") || text_is(name, "hunter") ||
        text_is(name, "expert"))
        return true;
    return REFUSE(why, ERR_SYNTAX, "'%s' is not a strategy; use random, hunter or expert",
                  text_quote(name).text);
}

static bool parse_mode(struct text *rest, struct command *command, struct refusal *why)
{
    struct text mode = text_take_word(rest);
    command->mode = text_is(mode, "human")  ? MODE_HUMAN
                    : text_is(mode, "play") ? MODE_PLAY
                                            : MODE_SCRIPT;
    if (command->mode != MODE_SCRIPT || text_is(mode, "script"))
        return true;
    return REFUSE(why, ERR_SYNTAX, "'%s' is not a mode; use MODE human, MODE play or MODE script",
                  text_quote(mode).text);
}

/* Its refusal quotes nothing, as any word of the line may be a key. */
static bool parse_login(struct text *rest, struct command *command, struct refusal *why)
{
    command->word = text_take_word(rest);
    command->key = text_take_word(rest);
    return (command->key.length > 0 && rest->length == 0) ||
           REFUSE(why, ERR_SYNTAX, "LOGIN takes two words; the form is LOGIN NAME KEY");
}

static bool parse_habits(struct text *rest, struct command *command, struct refusal *why)
{
    struct text ahead = *rest;
    struct text first = text_take_word(&ahead);
    if (!memchr(first.start, '=', first.length)) {
        command->word = first;
        *rest = ahead;
    }
    return options_parse(rest, OPTION_RULES, &command->options, why);
}

static bool parse_forget(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse(rest, OPTION_NAME, &command->options, why);
}

static bool parse_standings(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE, 0, &command->options, why);
}

static bool parse_matches(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE, OPTION_LIMIT | OPTION_BEFORE | OPTION_STATE,
                               &command->options, why);
}

static bool parse_watch(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_MATCH, OPTION_AFTER, &command->options, why);
}

static bool parse_admin(struct text *rest, struct command *command, struct refusal *why)
{
    static const struct {
        const char *word;
        enum option_flag subject; /* 0 for a list */
    } actions[] = {
        [ADMIN_CONNECTIONS] = {"connections", 0},   [ADMIN_GAMES] = {"games", 0},
        [ADMIN_KICK] = {"kick", OPTION_NAME},       [ADMIN_BAR] = {"bar", OPTION_NAME},
        [ADMIN_UNBAR] = {"unbar", OPTION_NAME},     [ADMIN_PAUSE] = {"pause", OPTION_LEAGUE},
        [ADMIN_RESUME] = {"resume", OPTION_LEAGUE}, [ADMIN_CLOSE] = {"close", OPTION_LEAGUE},
    };
    struct text word = text_take_word(rest);
    for (command->action = 0; command->action < COUNT_OF(actions); command->action++) {
        enum option_flag subject = actions[command->action].subject;
        if (!text_is(word, actions[command->action].word))
            continue;
        if (command->action == ADMIN_KICK && text_starts_with(*rest, "client="))
            subject = OPTION_CLIENT;
        return subject ? options_parse_about(rest, subject,
                                             command->action == ADMIN_PAUSE ? OPTION_RULES : 0,
                                             &command->options, why)
                       : options_parse(rest, OPTION_LIMIT | OPTION_AFTER, &command->options, why);
    }
    return REFUSE(why, ERR_SYNTAX,
                  "ADMIN takes connections, games, kick, bar, unbar, pause, resume or close");
}

static bool parse_all(struct text *rest, struct command *command, struct refusal *why)
{
    (void)why;
    command->word = *rest;
    text_skip(rest, rest->length);
    return true;
}

static const struct {
    struct verb_help help;
    argument_parser *parse; /* NULL if it takes no arguments */
    const char *example;    /* NULL if it needs none */
} verbs[VERB_COUNT] = {
    [VERB_NEW] = {{"NEW", "NEW battleship|robots", "start a game"},
                  parse_new,
                  "NEW battleship or NEW robots"},
    [VERB_PLACE] = {{"PLACE", "PLACE SHIP CELL DIRECTION", "place a ship, or all: PLACE random"},
                    parse_place,
                    "PLACE carrier A1 down or PLACE random"},
    [VERB_FIRE] = {{"FIRE", "FIRE CELL", "take a shot, such as FIRE B3"}, parse_fire, "FIRE B3"},
    [VERB_HINT] = {{"HINT", "HINT [STRATEGY]", "ask where to fire, at Battleship"},
                   parse_hint,
                   NULL},
    [VERB_STATUS] = {{"STATUS", "STATUS", "show the game as it stands"}, NULL, NULL},
    [VERB_HISTORY] = {{"HISTORY", "HISTORY [ID]", "list the moves so far"}, parse_word, NULL},
    [VERB_RULES] = {{"RULES", "RULES", "show this game's rules; HELP rules has variants"},
                    NULL,
                    NULL},
    [VERB_RESIGN] = {{"RESIGN", "RESIGN", "give the game up"}, NULL, NULL},
    [VERB_REVEAL] = {{"REVEAL", "REVEAL", "see what was hidden, once the game is over"},
                     NULL,
                     NULL},
    [VERB_RESUME] = {{"RESUME", "RESUME ID", "go on with a game from another connection"},
                     parse_word,
                     "RESUME followed by the id that NEW gave"},
    [VERB_EXPORT] = {{"EXPORT", "EXPORT ID", "give your fleet and shots in a finished game"},
                     parse_word,
                     "EXPORT followed by the id that STATUS shows"},
    [VERB_OPPONENTS] = {{"OPPONENTS", "OPPONENTS", "list whom you can play at Battleship"},
                        NULL,
                        NULL},
    [VERB_CONFIG] = {{"CONFIG", "CONFIG LINE|clear", "send an opponent of your own, line by line"},
                     parse_all,
                     NULL},
    [VERB_SCORES] = {{"SCORES", "SCORES GAME [limit=N]", "show the high scores"},
                     parse_scores,
                     "SCORES battleship or SCORES robots"},
    [VERB_RESULTS] = {{"RESULTS", "RESULTS [room=NAME]", "list finished two-player games"},
                      parse_results,
                      NULL},
    [VERB_MODE] = {{"MODE", "MODE human|play|script", "choose how replies look"},
                   parse_mode,
                   "MODE human, MODE play or MODE script"},
    [VERB_HELP] = {{"HELP", "HELP [COMMAND|GAME]", "explain a command, or a game's rules"},
                   parse_word,
                   NULL},
    [VERB_INFO] = {{"INFO", "INFO", "show the server's version and counters"}, NULL, NULL},
    [VERB_QUIT] = {{"QUIT", "QUIT", "leave; your game can be resumed"}, NULL, NULL},
    [VERB_PING] = {{"PING", "PING", "check that the server answers"}, NULL, NULL},
    [VERB_STATS] = {{"STATS", "STATS", "show the server's load, errors and memory"}, NULL, NULL},
    [VERB_REVIEW] = {{"REVIEW", "REVIEW", "rate your shots, after a game of Battleship"},
                     NULL,
                     NULL},
    [VERB_HABITS] = {{"HABITS", "HABITS [ID]", "ask what the opponent adaptive has noticed"},
                     parse_habits,
                     NULL},
    [VERB_FORGET] = {{"FORGET", "FORGET [name=WHO]", "wipe all that it remembers of you"},
                     parse_forget,
                     NULL},
    [VERB_LOGIN] = {{"LOGIN", "LOGIN NAME KEY", "prove that a name is yours"},
                    parse_login,
                    "LOGIN NAME KEY"},
    [VERB_LEAGUES] = {{"LEAGUES", "LEAGUES", "list the leagues"}, NULL, NULL},
    [VERB_STANDINGS] = {{"STANDINGS", "STANDINGS league=NAME", "show a league's table"},
                        parse_standings,
                        "STANDINGS league=NAME"},
    [VERB_MATCHES] = {{"MATCHES", "MATCHES league=NAME", "list its matches, newest first"},
                      parse_matches,
                      "MATCHES league=NAME"},
    [VERB_WATCH] = {{"WATCH", "WATCH match=N [after=R]", "follow a match, or see it again"},
                    parse_watch,
                    "WATCH match=N"},
    [VERB_ADMIN] = {{"ADMIN", "ADMIN ACTION", "run the event, as its organiser"},
                    parse_admin,
                    "ADMIN connections, or HELP admin"},
};

const struct verb_help *verb_help(enum verb verb)
{
    return &verbs[verb].help;
}

/* Verbs are all letters, so one bit is all that tells the cases apart. */
static bool is_verb(struct text word, const char *name)
{
    size_t i = 0;
    while (i < word.length && (word.start[i] & ~0x20) == name[i] && name[i] != '\0')
        i++;
    return i == word.length && name[i] == '\0';
}

static bool is_fire(struct text word)
{
    const char *c = word.start;
    return word.length == 4 && (c[0] & ~0x20) == 'F' && (c[1] & ~0x20) == 'I' &&
           (c[2] & ~0x20) == 'R' && (c[3] & ~0x20) == 'E';
}

enum verb verb_find(struct text word)
{
    if (is_fire(word)) /* nearly every command is */
        return VERB_FIRE;
    enum verb verb = 0;
    while (verb < VERB_COUNT && !is_verb(word, verbs[verb].help.name))
        verb++;
    return verb;
}

/* A slip for STATS is as near to STATUS, which far more people mean. */
static bool refuse_verb(struct text line, struct refusal *why)
{
    const char *names[VERB_COUNT] = {NULL};
    int count = 0;
    for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
        if (verb != VERB_STATS)
            names[count++] = verbs[verb].help.name;
    }
    return refuse_unknown_command(line, names, why);
}

static bool parse_verb_and_arguments(struct text line, struct command *command, struct refusal *why)
{
    struct text rest = line;
    enum verb verb = verb_find(text_take_word(&rest));
    if (verb == VERB_COUNT)
        return refuse_verb(line, why);
    command->verb = verb;
    command->word = (struct text){"", 0};
    if (rest.length == 0 && verbs[verb].example)
        return REFUSE(why, ERR_SYNTAX, "%s needs more; try %s", verbs[verb].help.name,
                      verbs[verb].example);
    if (verbs[verb].parse && !verbs[verb].parse(&rest, command, why))
        return false;
    if (rest.length > 0)
        return REFUSE(why, ERR_SYNTAX, "'%s' is too much; the form is %s", text_quote(rest).text,
                      verbs[verb].help.usage);
    return true;
}

static bool looks_like_http(struct text line)
{
    struct text first = text_take_word(&line);
    text_take_word(&line);
    return text_starts_with(first, "host:") || text_starts_with(line, "HTTP/");
}

void command_explain_keys(struct text line, struct refusal *why)
{
    if (memchr(line.start, '\x1b', line.length))
        refusal_set(
            why, why->code,
            "the line has the code of an arrow or other special key in it, as nc and telnet "
            "cannot edit or recall lines; type it again, mending slips with Backspace, or "
            "connect with 'rlwrap nc'");
}

bool command_parse(struct text line, struct command *command, struct refusal *why)
{
    if (parse_verb_and_arguments(line, command, why))
        return true;
    if (looks_like_http(line))
        refusal_set(why, ERR_HTTP, "this is not a web server; connect with nc or telnet");
    return false;
}
