#include "server/commands/help.h"

#include "server/views/replies.h"

static const char *const details[VERB_COUNT] = {
    [VERB_NEW] = "  NEW battleship [opponent=NAME] [seed=N] [name=WHO]\n"
                 "  NEW battleship room=NAME [name=WHO] [against=WHO] [wait=S]   two players\n"
                 "  NEW battleship league=NAME [name=WHO] [wait=S]   see HELP leagues\n"
                 "  NEW battleship config=sent [seed=N]        against the lines of CONFIG\n"
                 "  NEW robots [seed=N] [name=WHO]\n"
                 "For other boards, fleets and turns, add the options of HELP rules.\n"
                 "The same seed and moves give the same game. Your old game is resigned.\n",
    [VERB_PLACE] = "  PLACE carrier A1 down      from a cell: down, up, left or right\n"
                   "  PLACE carrier A1 E1        between its two ends\n"
                   "  PLACE M (F,5) (E,5)        on every cell named\n"
                   "  PLACE random               the ships that are left; random all: every one\n"
                   "The usual ships are A carrier (5 cells), B battleship (4), F frigate (3),\n"
                   "S submarine (3) and M minesweeper (2). Until your first shot, placing a\n"
                   "ship again moves it.\n",
    [VERB_FIRE] = "A cell is a row, then a column: B3, B 3, (B,3) and 2,3 are all the same.\n"
                  "A salvo has all its cells in one command, as in FIRE A1 B2 C3.\n",
    [VERB_HINT] = "Says where random, hunter or expert (the default) would fire, knowing only\n"
                  "what you know. It costs no shot.\n",
    [VERB_RULES] = "NEW battleship takes these. Other options refine the one of rules=.\n"
                   "  rules=hasbro|salvo|russian|german   as they are played there\n"
                   "  size=8 or size=12x8     columns and rows, from 5 to 26\n"
                   "  fleet=4,3,3,2           up to 15 ships' lengths\n"
                   "  touch=no|corners        ships may not touch, or only there\n"
                   "  turn=again|salvo        a hit earns a shot; or each ship afloat has one\n"
                   "  salvo=N                 that many shots a round\n"
                   "  tell=ship|cells|hit     name each hit's ship, a wreck's cells, or nothing\n"
                   "NEW robots takes size= and robots=N. SCORES takes them all, too.\n",
    [VERB_RESUME] = "The id is in the reply to NEW and to STATUS. Keep it to yourself: whoever\n"
                    "has it can play your game.\n",
    [VERB_HISTORY] = "With an id, those of that game, even a finished one that NEW has replaced.\n",
    [VERB_EXPORT] = "In a shell, 'gridfire export ID' turns them into a config file, so that\n"
                    "anyone can play against that game.\n",
    [VERB_CONFIG] = "Send each line of a config file after CONFIG, and then type\n"
                    "NEW battleship config=sent. In a shell: gridfire play --config FILE.\n",
    [VERB_SCORES] =
        "Each name's best win. It counts if NEW had a name= and no seed=, and you took\n"
        "no HINT. At Battleship the opponent must be a strategy, or practice.\n",
    [VERB_RESULTS] = "The newest come first. Add limit=N for more than ten.\n",
    [VERB_MODE] = "Script mode leaves out the lines that start with '#'. Play mode, which PLAY\n"
                  "also starts, has colours, a menu and prompts, and no OK lines.\n",
    [VERB_INFO] = "For whoever runs the server, there are also PING and STATS.\n",
    [VERB_STATS] = "Counts games, commands, errors and refusals, since the server started. In a\n"
                   "shell, 'gridfire stats' lays them out, also for Prometheus.\n",
    [VERB_REVIEW] =
        "Sets each shot's chance, by the odds of HINT, beside the best that there was.\n"
        "Then it shows the worst three, and how lucky you were.\n",
    [VERB_HABITS] = "NEW battleship opponent=adaptive plays one who remembers where your ships\n"
                    "stood and where you shot, in your finished games against it. After LOGIN it\n"
                    "always knows you. As a guest, add name=WHO and keep the id of a game. To go\n"
                    "on with that memory on a later day, type HABITS and the id, and then play\n"
                    "under the same name. A name alone begins a new memory. FORGET wipes yours.\n",
    [VERB_FORGET] = "To wipe the games of an earlier connection, first LOGIN, or type HABITS and\n"
                    "the id of one of them.\n",
    [VERB_LOGIN] = "The organiser gives you the key. It crosses the network as you type it, and\n"
                   "its letter case matters. Your games are then played in that name.\n",
    [VERB_LEAGUES] =
        "In a league the server pairs the players, match after match, and rates them.\n"
        "To play, type NEW battleship league=NAME, after LOGIN if you have a key,\n"
        "or else with name=WHO. After a match, type AGAIN for the next.\n",
    [VERB_MATCHES] = "Add limit=N for more than ten, before=N for older ones, or state=playing.\n",
    [VERB_WATCH] = "Shows the rounds after R, or waits for the next. Fleets are shown once it is\n"
                   "over. In play mode it follows the match to its end.\n",
    [VERB_ADMIN] = "  ADMIN connections|games [limit=N] [after=N]\n"
                   "  ADMIN kick NAME|client=N     close those connections\n"
                   "  ADMIN bar|unbar NAME         and keep that player out, or no longer\n"
                   "  ADMIN pause|resume|close LEAGUE   running matches go on\n"
                   "A pause also begins a league, and fixes its rules: classic, unless you add\n"
                   "the options of HELP rules.\n",
};

static void list_verb(struct reply *reply, enum verb verb)
{
    const struct verb_help *help = verb_help(verb);
    if (reply->human) {
        reply_say(reply, "  %-26s %s", help->usage, help->summary);
    } else {
        reply_row(reply);
        reply_text(reply, "command", help->name);
        reply_end(reply);
    }
}

/* KIND_COUNT stands for all. */
static void list_verbs(struct reply *reply, enum game_kind kind)
{
    for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
        bool is_for_newcomers = verb < VERB_PING || !reply->human;
        if (kind == KIND_COUNT ? is_for_newcomers : verb_has_use_in(verb, kind))
            list_verb(reply, verb);
    }
}

static void help_for_play(struct reply *reply)
{
    reply_say_lines(
        reply, "  b3              fire at row B, column 3\n"
               "  b3 down         place the next ship from there: across, down, left or up\n"
               "  frigate b3 up   place or move that ship\n"
               "  random          place all the ships that are left\n"
               "  hint            see where ships are likely; a win is then no high score\n"
               "  board           see the game again, and its id\n"
               "  history, rules  see the moves so far, or this game's rules\n"
               "  resign          give the game up\n"
               "  again           start another like it\n"
               "  menu            choose another game\n"
               "  scores          see the high scores\n"
               "  quit            leave\n"
               "For the rules, type help battleship or help robots; for more, help commands.\n");
}

static void help_overview(struct reply *reply)
{
    reply_say_lines(reply,
                    "Battleship: hide five ships, then sink the enemy's before it sinks yours.\n"
                    "Robot World: shoot five hidden robots, which jump when they are first hit.\n");
    list_verbs(reply, KIND_COUNT);
    reply_say(reply, "For short: b3, b3 down, random, board, again, give up, q; PLAY has a menu.");
    reply_say(reply,
              "There is more in HELP battleship, HELP robots, and for contests HELP leagues.");
}

/* LEAGUES stands for all that there is to leagues. */
static void explain_verb(struct reply *reply, enum verb verb)
{
    list_verb(reply, verb);
    reply_say_lines(reply, details[verb] ? details[verb] : "");
    for (enum verb other = VERB_LOGIN; verb == VERB_LEAGUES && reply->human && other < VERB_COUNT;
         other++) {
        if (other != verb)
            list_verb(reply, other);
    }
}

static enum verb find_topic(const struct reply *reply, struct text word)
{
    if (reply->human && text_is(word, "play"))
        return VERB_MODE;
    return reply->human && text_is(word, "adaptive") ? VERB_HABITS : verb_find(word);
}

static bool plays_variant(const struct session *session)
{
    const struct seat *seat = session->player.seat;
    return seat && rules_spelling(record_rules(record_of(seat))).keys != 0;
}

bool on_help(struct session *session, const struct command *command, struct refusal *why)
{
    struct reply *reply = &session->reply;
    enum verb verb = find_topic(reply, command->word);
    enum game_kind kind = kind_find(command->word);
    if (reply->play && command->word.length == 0) {
        help_for_play(reply);
    } else if (command->word.length == 0 || (reply->human && text_is(command->word, "commands"))) {
        help_overview(reply);
    } else if (verb < VERB_COUNT) {
        explain_verb(reply, verb);
        if (verb == VERB_RESUME)
            reply_say(reply, "A game that is left alone can be resumed for %s.",
                      time_span_of(session->referee->settings.game_ttl).text);
    } else if (kind < KIND_COUNT) {
        reply_say_lines(reply, kind_view(kind)->rules);
        if (plays_variant(session))
            reply_say(reply, "Your game differs from that; RULES says how.");
        if (!reply->human)
            list_verbs(reply, kind);
    } else {
        return REFUSE(why, ERR_SYNTAX,
                      "'%s' is not a topic; type HELP alone, or with a command, battleship "
                      "or robots",
                      text_quote(command->word).text);
    }
    reply_ok(reply, "help");
    reply_end(reply);
    return true;
}
