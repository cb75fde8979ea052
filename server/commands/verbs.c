/* The table of commands, and the way from a line to its handler. */

#include "server/commands/internal.h"
#include "server/os/os.h"

/* HELP and STATS list the verbs in this order. */
// clang-format off
static const struct verb verbs[] = {
    {"NEW", on_new, parse_new, FOR_A_GAME,
     .summary = "start a game", .explain = explain_new},

    {"PLACE", on_place, parse_place, FOR_A_GAME, NEEDS_RUNNING_GAME, &battleship_kind,
     .usage = "PLACE SHIP CELL DIRECTION", .summary = "place a ship, or all: PLACE random",
     .example = "PLACE carrier A1 down or PLACE random",
     .details = "  PLACE carrier A1 down      from a cell: down, up, left or right\n"
                "  PLACE carrier A1 E1        between its two ends\n"
                "  PLACE M (F,5) (E,5)        on every cell named\n"
                "  PLACE random               the ships that are left; random all: every one\n"
                "The usual ships are A carrier (5 cells), B battleship (4), F frigate (3),\n"
                "S submarine (3) and M minesweeper (2). Until your first shot, placing a\n"
                "ship again moves it.\n"},

    {"FIRE", on_fire, parse_fire, FOR_A_GAME,
     .usage = "FIRE CELL", .summary = "take a shot, such as FIRE B3", .example = "FIRE B3",
     .details = "A cell is a row, then a column: B3, B 3, (B,3) and 2,3 are all the same.\n"
                "A salvo has all its cells in one command, as in FIRE A1 B2 C3.\n"
                "FIRE B3 shot=7 is safe to send twice. It is played only if it is your 7th\n"
                "shot, and if it was your latest, you get its reply again. For a salvo, give\n"
                "the number of its first shot.\n"},

    {"HINT", on_hint, parse_hint, FOR_A_GAME, NEEDS_GAME, &battleship_kind,
     .usage = "HINT [STRATEGY]", .summary = "ask where to fire, at Battleship",
     .details = "Says where random, hunter or expert (the default) would fire, knowing only\n"
                "what you know. It costs no shot.\n"},

    {"STATUS", on_status, NULL, FOR_A_GAME, NEEDS_GAME,
     .usage = "STATUS", .summary = "show the game as it stands",
     .details = "BOARD does too. Where the screen is too small for all of it:\n"
                "  BOARD N      from now on, show only 13 rows, from row N\n"
                "  BOARD all    show every row again\n"
                "  BOARD mine   show your own fleet\n"},

    {"HISTORY", on_history, parse_word, FOR_A_GAME,
     .usage = "HISTORY [ID]", .summary = "list the moves so far",
     .details = "With an id, those of that game, even a finished one that NEW has replaced.\n"},

    {"RULES", on_rules, NULL, FOR_A_GAME,
     .usage = "RULES", .summary = "show this game's rules; HELP rules has variants",
     .explain = explain_rules},

    {"RESIGN", on_resign, NULL, FOR_A_GAME, NEEDS_RUNNING_GAME,
     .usage = "RESIGN", .summary = "give the game up"},

    {"REVEAL", on_reveal, NULL, FOR_A_GAME, NEEDS_GAME,
     .usage = "REVEAL", .summary = "see what was hidden, once the game is over"},

    {"RESUME", on_resume, parse_word, FOR_ANYONE,
     .usage = "RESUME [ID]", .summary = "go on with a game from another connection",
     .details = "The id is in the reply to NEW and to STATUS. Keep it to yourself: whoever\n"
                "has it can play your game. After LOGIN you need no id: RESUME alone takes\n"
                "up the running game that you played last.\n",
     .explain = explain_resume},

    {"EXPORT", on_export, parse_word, FOR_A_GAME, NEEDS_NOTHING, &battleship_kind,
     .usage = "EXPORT ID", .summary = "give your fleet and shots in a finished game",
     .example = "EXPORT followed by the id that STATUS shows",
     .details = "In a shell, 'gridfire export ID' turns them into a config file, so that\n"
                "anyone can play against that game.\n"},

    {"OPPONENTS", on_opponents, parse_word, FOR_A_GAME, NEEDS_NOTHING, &battleship_kind,
     .usage = "OPPONENTS [GAME]", .summary = "list whom you can play",
     .details = "Alone, it lists Battleship's. OPPONENTS robots lists the config files that\n"
                "say where the robots stand and jump.\n"},

    {"CONFIG", on_config, parse_all, FOR_ANYONE,
     .usage = "CONFIG LINE|clear", .summary = "send an opponent of your own, line by line",
     .details = "Send each line of a config file after CONFIG, and then type\n"
                "NEW battleship config=sent, or NEW robots config=sent.\n"
                "In a shell: gridfire play --config FILE.\n"},

    {"SCORES", on_scores, parse_scores, FOR_A_GAME,
     .usage = "SCORES GAME [limit=N]", .summary = "show the high scores",
     .details = "Each name's best win. It counts if NEW had a name= and no seed=, and you took\n"
                "no HINT. At Battleship the opponent must be a strategy, or practice.\n"},

    {"RESULTS", on_results, parse_results, FOR_A_GAME, NEEDS_NOTHING, &battleship_kind,
     .usage = "RESULTS [room=NAME]", .summary = "list finished two-player games",
     .details = "The newest come first. Add limit=N for more than ten.\n"},

    {"MODE", on_mode, parse_mode, FOR_ANYONE,
     .usage = "MODE human|play|script", .summary = "choose how replies look",
     .example = "MODE human, MODE play or MODE script",
     .details = "Script mode leaves out the lines that start with '#'. Play mode, which PLAY\n"
                "also starts, has colours, a menu and prompts, and no OK lines. COLOUR off\n"
                "turns its colours off, and COLOUR on brings them back.\n"},

    {"HELP", on_help, parse_word, FOR_ANYONE,
     .usage = "HELP [COMMAND|GAME]", .summary = "explain a command, or a game's rules"},

    {"INFO", on_info, NULL, FOR_ANYONE,
     .usage = "INFO", .summary = "show the server's version and counters",
     .details = "For whoever runs the server, there are also PING and STATS.\n"},

    {"QUIT", on_quit, NULL, FOR_ANYONE,
     .usage = "QUIT", .summary = "leave; your game can be resumed"},

    {"PING", on_ping, NULL, FOR_EXPERTS,
     .usage = "PING", .summary = "check that the server answers"},

    {"STATS", on_stats, NULL, FOR_EXPERTS,
     .usage = "STATS", .summary = "show the server's load, errors and memory",
     .details = "Counts games, commands, errors and refusals, since the server started. In a\n"
                "shell, 'gridfire stats' lays them out, also for Prometheus.\n"},

    {"REVIEW", on_review, NULL, FOR_EXPERTS, NEEDS_GAME, &battleship_kind,
     .usage = "REVIEW", .summary = "rate your shots, after a game of Battleship",
     .details = "Sets each shot's chance, by the odds of HINT, beside the best that there was.\n"
                "Then it shows the worst three, and how lucky you were.\n"},

    {"HABITS", on_habits, parse_habits, FOR_EXPERTS,
     .usage = "HABITS [ID]", .summary = "ask what the opponent adaptive has noticed",
     .details = "NEW battleship opponent=adaptive plays one who remembers where your ships\n"
                "stood and where you shot, in your finished games against it. After LOGIN it\n"
                "always knows you. As a guest, add name=WHO and keep the id of a game. To go\n"
                "on with that memory on a later day, type HABITS and the id, and then play\n"
                "under the same name. A name alone begins a new memory. FORGET wipes yours.\n"},

    {"FORGET", on_forget, parse_forget, FOR_EXPERTS,
     .usage = "FORGET [name=WHO]", .summary = "wipe all that it remembers of you",
     .details = "To wipe the games of an earlier connection, first LOGIN, or type HABITS and\n"
                "the id of one of them.\n"},

    {"LOGIN", on_login, parse_login, FOR_LEAGUES,
     .usage = "LOGIN NAME KEY", .summary = "prove that a name is yours",
     .example = "LOGIN NAME KEY",
     .details = "The organiser gives you the key. It crosses the network as you type it, and\n"
                "its letter case matters. Your games are then played in that name. After\n"
                "PLAY, LOGIN NAME asks for the key, which telnet then does not show.\n"},

    {"LEAGUES", on_leagues, NULL, FOR_LEAGUES,
     .usage = "LEAGUES", .summary = "list the leagues",
     .details = "In a league the server pairs the players, match after match, and rates them.\n"
                "To play, type NEW battleship league=NAME, after LOGIN if you have a key,\n"
                "or else with name=WHO. After a match, type AGAIN for the next.\n",
     .explain = explain_leagues},

    {"STANDINGS", on_standings, parse_standings, FOR_LEAGUES,
     .usage = "STANDINGS league=NAME", .summary = "show a league's table",
     .example = "STANDINGS league=NAME",
     .details = "Add name=WHO for that player's results against each of the others.\n"},

    {"MATCHES", on_matches, parse_matches, FOR_LEAGUES,
     .usage = "MATCHES league=NAME", .summary = "list its matches, newest first",
     .example = "MATCHES league=NAME",
     .details = "Add limit=N for more than ten, before=N for older ones, or state=playing.\n"
                "With name=WHO, it lists only that player's.\n"},

    {"WATCH", on_watch, parse_watch, FOR_LEAGUES,
     .usage = "WATCH match=N [after=R]", .summary = "follow a match, or see it again",
     .example = "WATCH match=N",
     .details = "Shows the rounds after R, or waits for the next. Fleets are shown once it is\n"
                "over. In play mode it follows the match to its end.\n"},

    {"ADMIN", on_admin, parse_admin, FOR_LEAGUES,
     .usage = "ADMIN ACTION", .summary = "run the event, as its organiser",
     .example = "ADMIN connections, or HELP admin",
     .details = "  ADMIN create LEAGUE [move_time=S] [each=N] [until=TIME]\n"
                "  ADMIN resume LEAGUE [until=TIME]    start it, or go on with it\n"
                "  ADMIN pause|close LEAGUE            running matches go on\n"
                "  ADMIN delete LEAGUE                 with all its matches, for good\n"
                "  ADMIN disqualify|reinstate LEAGUE NAME\n"
                "  ADMIN abort match=N                 it then counts for nobody\n"
                "  ADMIN connections|games|bars [limit=N] [after=N]\n"
                "  ADMIN kick NAME|client=N            close those connections\n"
                "  ADMIN bar|unbar NAME                also keep out and disqualify, or not\n"
                "  ADMIN reload                        reread the players and certificate\n"
                "A new league is paused, and has the classic rules unless you add the options\n"
                "of HELP rules. With each=N every pair meets N times, and it closes itself.\n"
                "TIME is in UTC, as 2030-05-17T18:00Z, or from now, as 45s, 90m, 2h or 7d.\n"},

    {0},
};
// clang-format on

_Static_assert(COUNT_OF(verbs) <= MOST_VERBS, "STATS needs a counter for each verb");

void commands_attach(struct referee *referee, struct transport transport)
{
    referee->verbs = verbs;
    referee->transport = transport;
    answers_listen(referee);
}

bool commands_read_players(struct referee *referee)
{
    return commands_reread_players(referee, &(struct refusal){0});
}

bool commands_reread_players(struct referee *referee, struct refusal *why)
{
    return !referee->settings.players_path || login_read_players(referee, why);
}

void commands_tick(struct referee *referee)
{
    referee_tick(referee);
    deferred_tick(referee);
    news_tick(referee);
    waits_tick(referee);
}

/* ---- From a line to a command ---- */

int verb_number(struct text word)
{
    const struct verb *verb = verb_find(verbs, word);
    return verb ? (int)(verb - verbs) : MOST_VERBS;
}

static bool parse_verb_and_arguments(struct text line, struct command *command, struct refusal *why)
{
    struct text rest = line;
    const struct verb *verb = command->verb = verb_find(verbs, text_take_word(&rest));
    if (!verb)
        return refuse_unknown_command(verbs, line, why);
    command->word = text_of("");
    if (rest.length == 0 && verb->example)
        return REFUSE(why, ERR_SYNTAX, "%s needs more; try %s", verb->name, verb->example);
    if (verb->parse && !verb->parse(&rest, command, why))
        return false;
    return rest.length == 0 || REFUSE(why, ERR_SYNTAX, "'%s' is too much; the form is %s",
                                      text_quote(rest).text, verb_usage(verb).text);
}

static bool looks_like_http(struct text line)
{
    struct text first = text_take_word(&line);
    text_take_word(&line);
    return text_starts_with(first, "host:") || text_starts_with(line, "HTTP/");
}

bool command_parse(struct text line, struct command *command, struct refusal *why)
{
    if (parse_verb_and_arguments(line, command, why))
        return true;
    if (looks_like_http(line))
        refusal_set(why, ERR_HTTP, "this is not a web server; connect with nc or telnet");
    return false;
}

/* The arrow keys, and others like them, send codes that begin with this byte. */
static bool has_special_key(struct text line)
{
    return memchr(line.start, '\x1b', line.length) != NULL;
}

/* A phrase never changes the meaning of a line that is a command as it stands. The command may
 * point into `spelled`. */
static bool parse_for_person(struct session *session, struct text line, struct buffer *spelled,
                             struct command *command, struct refusal *why)
{
    if (command_parse(line, command, why))
        return true;
    if (why->code == ERR_HTTP || has_special_key(line))
        return false;
    bool is_rematch = phrase_is_rematch(line);
    if (is_rematch ? !session_check_game(session, why) : !phrase_spell(session, line, spelled))
        return false;
    if (is_rematch)
        phrase_spell_rematch(session->player.seat, spelled);
    if (spelled->failed)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!command_parse(text_trim(buffer_text(spelled)), command, why))
        return false;
    if (is_rematch) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the parser of NEW has set it.
        command->options.given |= OPTION_REMATCH;
    }
    return true;
}

/* ---- From a command to its handler ---- */

static bool check_needs(const struct session *session, const struct verb *verb, struct refusal *why)
{
    if (verb->need == NEEDS_NOTHING)
        return true;
    if (!session_check_game(session, why))
        return false;
    const struct game_kind *kind = record_of(session->player.seat)->rules.kind;
    if (!verb_serves(verb, kind))
        return REFUSE(why, ERR_WRONG_GAME, "%s has no %s; HELP %s gives its rules", kind->title,
                      verb->name, kind->name);
    return verb->need == NEEDS_GAME || session_check_running(session, why);
}

/* Only our own words are logged, since even a mistyped line may hold a game's id. */
static void log_outcome(const struct session *session, const struct verb *verb,
                        const struct refusal *why)
{
    const char *outcome = session_is_waiting(session) ? "waits" : "OK";
    log_line(LEVEL_DEBUG, "client %u: %s: %s%s", session->number, verb ? verb->name : "?",
             why ? "ERR " : outcome, why ? error_name(why->code) : "");
}

static void count_command(struct session *session, const struct verb *verb)
{
    struct counters *counters = &session->referee->counters;
    ++*(verb ? &counters->commands[verb - verbs] : &counters->unknown_commands);
}

static void refuse(struct session *session, const struct verb *verb, const struct refusal *why)
{
    session_refuse(session, why);
    if (session->referee->settings.verbose)
        log_outcome(session, verb, why);
    if (why->code == ERR_HTTP) {
        log_throttled(LEVEL_WARNING, "turned a client away: it sent an HTTP request");
        session_end(session);
    }
}

/* Unless `is_parsed`, `why` already says what is wrong with the line. */
static void run(struct session *session, const struct command *command, bool is_parsed,
                struct refusal *why)
{
    const struct verb *verb = command->verb;
    count_command(session, verb);
    bool was_waiting = session_is_waiting(session);
    bool done = is_parsed && check_needs(session, verb, why) && verb->run(session, command, why);
    if (!was_waiting && session_is_waiting(session))
        waits_begin(session);
    session_hold_replies(session, session->player.seat);
    if (done) {
        if (session->referee->settings.verbose)
            log_outcome(session, verb, NULL);
        return;
    }
    if (has_special_key(text_without_comment(command->line)))
        refusal_set(
            why, why->code,
            "the line has the code of an arrow or other special key in it, as nc and telnet "
            "cannot edit or recall lines; type it again, mending slips with Backspace, or "
            "connect with 'rlwrap nc'");
    refuse(session, verb, why);
}

static void run_for_person(struct session *session, struct text line, struct command *command)
{
    struct buffer from_menu = {0};
    struct buffer spelled = {0};
    struct refusal why;
    bool is_play = session->reply.play;
    bool was_in_room = session->player.waiter != NULL;
    bool is_left = is_play ? !play_mode_take_line(session, &line, &from_menu) : line.length > 0;
    if (is_left && !display_take_line(session, line)) {
        bool is_parsed = parse_for_person(session, line, &spelled, command, &why);
        if (!is_play || !is_parsed || play_mode_allows(session, command, line))
            run(session, command, is_parsed && waits_allow(session, command, &why), &why);
    }
    if (was_in_room && !session->player.waiter)
        news_for_partner(session->player.seat, NEWS_OF_PARTNER);
    buffer_free(&from_menu);
    buffer_free(&spelled);
}

void commands_run(struct session *session, struct text line)
{
    struct command command;
    struct refusal why;
    command.line = line;
    line = text_without_comment(line);
    if (session->reply.human)
        run_for_person(session, line, &command);
    else if (line.length > 0)
        run(session, &command, command_parse(line, &command, &why), &why);
    if (session->reply.play)
        play_mode_prompt(session);
}

void commands_refuse_dropped_line(struct session *session, enum frame_kind kind, struct text start)
{
    if (text_is(text_take_word(&start), "CONFIG"))
        sent_config_note_loss(session);
    struct refusal why;
    if (kind == FRAME_TOO_LONG)
        refusal_set(&why, ERR_TOO_LONG, "the line was dropped; keep a line within %d bytes",
                    LINE_LIMIT);
    else if (kind == FRAME_NOT_UTF8)
        refusal_set(&why, ERR_SYNTAX, NOT_UTF8_SENTENCE);
    else
        refusal_set(&why, ERR_SYNTAX,
                    "the line was dropped, as a telnet subnegotiation (IAC SB) in it had no end");
    count_command(session, NULL);
    if (kind == FRAME_TOO_LONG)
        session_count_refusal(session, LIMIT_LINE_LENGTH);
    play_mode_drop_line(session);
    refuse(session, NULL, &why);
    play_mode_prompt(session);
}
