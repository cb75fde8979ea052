/* gridfire connect: a bot plays on a server, game after game. */
#include "clients/common/printable.h"
#include "clients/common/reply_values.h"
#include "clients/common/shell_quote.h"
#include "clients/common/subcommands.h"
#include "clients/connect/remote.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { FAILURES_TO_STOP = 3 };

/* A bot that is silent for this long is reported. */
#define PATIENCE (5 * SECOND)

static const char usage[] =
    "Usage: gridfire connect [OPTION...] -- BOT [ARGUMENT...]\n"
    "Runs an arena bot on a server, game after game, and goes on after a dropped link\n"
    "or a restarted server. A single word is a path, a shell command line, a config\n"
    "file named NAME.conf, @random, @hunter, @expert or @adaptive.\n\n"
    "  --league NAME play in this league, until it has no more matches for you\n"
    "  --rules TEXT  play these rules, such as 'russian' or 'size=8 turn=salvo'\n"
    "  --games N     stop after this many games\n"
    "  --name NAME   your name ($GRIDFIRE_NAME)\n" KEY_FILE_USAGE ADDRESS_USAGE;

struct player {
    struct address address;
    struct credentials credentials;
    struct name league;
    uint64_t wanted;                  /* Games. It is 0 for no limit. */
    struct rule_options rules;        /* Of --rules. */
    struct rule_options league_rules; /* As far as they are known. */
    struct buffer command;

    struct host host;
    struct bot_setup setup;
    struct hosted_bot *bot;
    struct remote remote;
    char alias[16]; /* The id that the bot sees. */

    bool is_counted; /* The latest game is in the totals. */
    bool is_closed;  /* The league has no more matches for this player. */
    int failures;    /* In a row. */
    unsigned long long games;
    unsigned long long by_state[REMOTE_STATE_COUNT];
};

static uint32_t draw_number(void)
{
    uint32_t number = 0;
    if (getentropy(&number, sizeof number) != 0)
        err(EXIT_USAGE, "cannot draw a random number");
    return number >> 1U;
}

static bool game_runs(const struct player *player)
{
    return player->remote.state == REMOTE_RUNNING;
}

static bool is_in_league(const struct player *player)
{
    return player->league.text[0] != '\0';
}

static bool has_rules(const struct player *player)
{
    return player->rules.spelling.keys != 0;
}

static bool is_complete(const struct player *player)
{
    return player->is_closed || (player->wanted > 0 && player->games >= player->wanted);
}

/* ---- Results ---- */

static void print_name(const struct remote *remote, const char *key)
{
    struct name value;
    if (text_to_name(answer_value(buffer_text(&remote->opening), key), &value))
        printf(" %s=%s", key, value.text);
}

static void count_if_ended(struct player *player)
{
    struct remote *remote = &player->remote;
    if (remote->state == REMOTE_NONE || game_runs(player) || player->is_counted)
        return;
    player->is_counted = true;
    if (remote->state == REMOTE_GONE) {
        warnx("the server no longer has the game that was running; it does not count");
        return;
    }
    if (remote_was_aborted(remote)) {
        printf("game=- result=aborted");
    } else {
        player->by_state[remote->state]++;
        printf("game=%llu result=%s", ++player->games, remote_state_word(remote));
    }
    printf(" shots=%llu", (unsigned long long)remote->shots);
    print_name(remote, "opponent");
    print_name(remote, "match");
    print_name(remote, "against");
    if (putchar('\n') == EOF || fflush(stdout) != 0)
        err(EXIT_USAGE, "cannot write the results");
}

static void resign(struct player *player)
{
    if (game_runs(player))
        remote_resign(&player->remote);
    count_if_ended(player);
}

/* ---- Getting a game ---- */

/* `asked` is the bot's NEW. It loses any rules that --rules stands in for. */
static void send_new(struct player *player, struct text asked)
{
    struct buffer line = {0};
    bool has_name = false;
    if (is_in_league(player))
        buffer_printf(&line, "NEW battleship league=%s", player->league.text);
    while (!is_in_league(player) && asked.length > 0) {
        struct text word = text_take_word(&asked);
        struct text value = word;
        struct text key = text_take_until(&value, '=');
        has_name |= text_is(key, "name");
        if (!has_rules(player) || !rule_option_find(player->rules.rules.kind, key) ||
            value.length == 0)
            buffer_printf(&line, "%s%.*s", line.length > 0 ? " " : "", TEXT_ARGUMENTS(word));
    }
    const struct rule_options *rules = has_rules(player) ? &player->rules : &player->league_rules;
    const struct credentials *credentials = &player->credentials;
    buffer_add(&line, rules_text(&rules->rules, rules->spelling).text);
    if (!has_name && credentials->name.text[0] != '\0' && credentials->key[0] == '\0')
        buffer_printf(&line, " name=%s", credentials->name.text);
    remote_new(&player->remote, buffer_text(&line));
    buffer_free(&line);
}

/* Returns true if LEAGUES gives other rules than were asked for so far. */
static bool adopt_league_rules(struct player *player)
{
    remote_ask(&player->remote, text_of("LEAGUES"));
    for (struct text rows = buffer_text(&player->remote.rows); rows.length > 0;) {
        struct text row = text_take_line(&rows);
        struct rule_options found;
        if (!text_is(answer_value(row, "league"), player->league.text) ||
            !reply_values_rules(row, &battleship_kind, &found) ||
            rules_are_equal(&found.rules, &player->league_rules.rules))
            continue;
        player->league_rules = found;
        warnx("league %s plays %s, so the bot is given those rules", player->league.text,
              rules_title(&found.rules).text);
        return true;
    }
    return false;
}

static _Noreturn void give_up(const struct player *player, const char *what)
{
    printable_warn("the server will not start %s: %.*s", what,
                   TEXT_ARGUMENTS(buffer_text(&player->remote.last)));
    exit(EXIT_REFUSED);
}

/* A league gets its rules from whoever comes first, so they are looked up only when refused. */
static void ask_for_game(struct player *player, struct text asked)
{
    const struct remote *remote = &player->remote;
    send_new(player, asked);
    for (bool may_adopt = is_in_league(player) && !has_rules(player);
         may_adopt && remote_refused(remote, ERR_WRONG_RULES);) {
        may_adopt = adopt_league_rules(player);
        send_new(player, asked);
    }
    if (remote_refused(remote, ERR_WRONG_RULES) || remote_refused(remote, ERR_BAD_RULES))
        give_up(player, "a game under these rules");
    player->is_counted = false;
    player->is_closed = remote_refused(remote, ERR_CLOSED);
    if (player->is_closed)
        printable_warn("%.*s", TEXT_ARGUMENTS(answer_sentence(buffer_text(&remote->last))));
    else if (is_in_league(player) && !game_runs(player))
        give_up(player, "a league's game");
}

/* A league gives a player back the match that is running. A bot can take it only from the start,
 * as when the reply to its NEW was lost. Otherwise it is resigned, and this returns true. */
static bool resign_if_begun(struct player *player)
{
    static const char mark[] = " resumed=yes";
    struct remote *remote = &player->remote;
    char *found = memmem(remote->last.bytes, remote->last.length, mark, strlen(mark));
    if (!found || !game_runs(player))
        return false;
    if ((int)(strlen(remote->unplaced) + 1) / 2 == remote->rules.ship_count &&
        remote->unplaced[0] != '-') {
        remote->last.length -= (uint32_t)strlen(mark);
        memmove(found, found + strlen(mark),
                remote->last.length - (size_t)(found - remote->last.bytes));
        return false;
    }
    warnx("a match from before is still running, and is resigned; the league counts it as a "
          "loss, unless the organiser aborts it");
    remote_resign(remote);
    return true;
}

/* Returns false if there is to be no other game. */
static bool begin_game(struct player *player, struct text asked)
{
    if (player->bot->is_in_game) {
        resign(player);
        bot_end_game(player->bot);
    }
    if (is_complete(player))
        return false;
    do
        ask_for_game(player, asked);
    while (resign_if_begun(player));
    snprintf(player->alias, sizeof player->alias, "%lu", (unsigned long)draw_number());
    if (game_runs(player))
        bot_begin_game(player->bot);
    return !player->is_closed;
}

/* ---- The bot's commands ---- */

static bool is_allowed(const struct player *player, const struct bot_command *command,
                       struct refusal *why)
{
    const struct game_kind *kind = player->rules.rules.kind;
    if (bot_command_is(command, "LOGIN") || bot_command_is(command, "ADMIN") ||
        bot_command_is(command, "RESUME") || bot_command_is(command, "EXPORT"))
        return REFUSE(why, ERR_DENIED, "%s is not for a bot under gridfire connect", command->verb);
    if (!bot_command_is(command, "NEW"))
        return true;
    if (is_in_league(player) && !text_is(command->game, "battleship"))
        return REFUSE(why, ERR_WRONG_GAME, "a league plays Battleship; send NEW battleship");
    if (has_rules(player) && kind_find(command->game) != kind)
        return REFUSE(why, ERR_WRONG_GAME, "--rules is for another game; send NEW %s", kind->name);
    return true;
}

static void pass_on(struct player *player, const struct bot_command *command)
{
    struct remote *remote = &player->remote;
    bool is_in_game = player->bot->is_in_game;
    if (is_in_game && bot_command_is(command, "PLACE"))
        remote_place(remote, command->line);
    else if (is_in_game && bot_command_is(command, "FIRE"))
        remote_fire(remote, command->line);
    else if (is_in_game && bot_command_is(command, "RESIGN"))
        remote_resign(remote);
    else /* A bot has no real id to put after HISTORY. */
        remote_ask(remote, bot_command_is(command, "HISTORY") ? text_of("HISTORY") : command->line);
    count_if_ended(player);
    if (is_in_game && !game_runs(player) &&
        text_is(remote_value(remote, "state"), remote_state_word(remote))) {
        bot_end_game(player->bot);
        player->failures = 0;
    }
}

/* Returns false if the bot has asked for a game that it will not get. */
static bool answer(struct player *player, const struct bot_command *command)
{
    struct refusal why;
    if (!is_allowed(player, command, &why)) {
        bot_refuse(player->bot, why.code, why.sentence);
        return true;
    }
    bool was_in_game = player->bot->is_in_game;
    if (!bot_command_is(command, "NEW"))
        pass_on(player, command);
    else if (!begin_game(player, command->line))
        return false;
    for (struct text rows = buffer_text(&player->remote.rows); rows.length > 0;)
        bot_reply(player->bot, text_take_line(&rows), NULL);
    bot_reply(player->bot, buffer_text(&player->remote.last), player->alias);
    if (was_in_game && !player->bot->is_in_game)
        bot_expect_game(player->bot, draw_number());
    return true;
}

/* Returns false if that was the last of it. */
static bool survive_failure(struct player *player)
{
    printable_warn("the bot %s%s", player->bot->failure,
                   game_runs(player) ? "; its game is resigned" : "");
    resign(player);
    if (++player->failures == FAILURES_TO_STOP)
        warnx("the bot failed %d times in a row; giving up", player->failures);
    if (player->failures == FAILURES_TO_STOP || is_complete(player))
        return false;
    bot_expect_game(player->bot, draw_number());
    return true;
}

static int play(struct player *player)
{
    micros ends_at = NEVER;
    bot_expect_game(player->bot, draw_number());
    while (!host_interruption() && (ends_at == NEVER || clock_now() < ends_at)) {
        struct bot_command command;
        enum bot_event event = bot_next(player->bot, &command);
        if (event == BOT_IS_SILENT)
            host_wait(&player->host);
        else if (event == BOT_HAS_COMMAND ? !answer(player, &command)
                                          : event != BOT_IS_NEW && is_complete(player))
            break;
        else if (event == BOT_HAS_FAILED && !survive_failure(player))
            return EXIT_REFUSED;
        /* After its last game a bot may still ask about that one, but not for ever. */
        if (is_complete(player) && ends_at == NEVER) {
            ends_at = clock_now() + EXIT_GRACE;
            bot_expect_no_game(player->bot);
        }
    }
    return EXIT_SUCCESS;
}

/* ---- The command line ---- */

/* A bot's command is a line for the shell, so several words are quoted into one. */
static const char *command_of(struct buffer *line, char **words)
{
    if (!words[1])
        return words[0];
    buffer_add(line, "exec");
    for (; *words; words++) {
        buffer_add(line, " ");
        shell_quote(line, *words);
    }
    buffer_append(line, "", 1);
    if (line->failed)
        errx(EXIT_USAGE, "cannot hold the bot's command");
    return line->bytes;
}

static struct name name_of(const char *flag, const char *value)
{
    struct name name;
    if (!text_to_name(text_of(value), &name))
        errx(EXIT_USAGE, "%s takes 1 to %d letters, digits, '_', '.' or '-'", flag, NAME_LIMIT);
    return name;
}

static void find_credentials(struct player *player, const struct name *name, const char *key_file)
{
    if (name->text[0] != '\0')
        setenv("GRIDFIRE_NAME", name->text, 1);
    player->credentials = credentials_find(key_file);
    const struct name *found = &player->credentials.name;
    if (name->text[0] != '\0' && !names_match(name, found))
        errx(EXIT_USAGE, "--name is %s, but the key is for %s", name->text, found->text);
    if (is_in_league(player) && found->text[0] == '\0')
        errx(EXIT_USAGE,
             "a league needs your name; give --key-file, or --name if there are no keys");
}

/* Sets the bot's variable too, since that decides which game the rules are for. */
static void choose_game(struct player *player, const char *const *rules, int count)
{
    const char *named = getenv(GAME_VARIABLE);
    if (is_in_league(player) || !named || named[0] == '\0')
        setenv(GAME_VARIABLE, named = "battleship", 1);
    struct text game = text_trim(text_of(named));
    bool is_robots = kind_find(text_take_word(&game)) == &robots_kind;
    struct refusal why;
    if (!host_read_rules(&player->rules, is_robots ? &robots_kind : &battleship_kind, rules, count,
                         &why))
        errx(EXIT_USAGE, "--rules: %s", why.sentence);
}

static void read_options(struct player *player, int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            KEY_FILE_OPTION,
                                            {"league", required_argument, NULL, 'l'},
                                            {"rules", required_argument, NULL, 'r'},
                                            {"games", required_argument, NULL, 'g'},
                                            {"name", required_argument, NULL, 'n'},
                                            {0}};
    struct address *address = &player->address;
    struct name name = {{0}};
    const char *key_file = NULL;
    const char *rules[MOST_RULE_TEXTS];
    int rule_count = 0;
    for (int option; (option = next_option(argc, argv, options, usage, address)) != -1;) {
        if (option == 'l')
            player->league = name_of("--league", optarg);
        else if (option == 'g')
            player->wanted = flag_number("--games", optarg, 1, UINT32_MAX);
        else if (option == 'r' && rule_count == MOST_RULE_TEXTS)
            errx(EXIT_USAGE, "--rules is given over %d times", MOST_RULE_TEXTS);
        else if (option == 'r')
            rules[rule_count++] = optarg;
        else if (option == 'n')
            name = name_of("--name", optarg);
        else
            key_file = optarg;
    }
    address_complete(address);
    find_credentials(player, &name, key_file);
    choose_game(player, rules, rule_count);
}

/* A league has rules of its own. Elsewhere the file's hold, unless --rules gives others. */
static void check_file(struct player *player, struct config_bot *file)
{
    if (!has_rules(player) && !is_in_league(player) && config_bot_has_rules(file) &&
        player->rules.rules.kind == &battleship_kind)
        player->rules = file->config.rules;
    if (file->fault[0] != '\0')
        errx(EXIT_USAGE, "%s", file->fault);
    config_bot_warn(file, has_rules(player) ? &player->rules.rules : &file->config.rules.rules);
}

/* ---- Starting and ending ---- */

/* It is static for wind_up, as the run can end in any call that waits for the server. */
static struct player the_player;

/* The link goes first, so that no match is paired while the bot saves. After an interruption the
 * program dies of that signal, so that a shell's loop stops too. */
static void wind_up(void)
{
    struct player *player = &the_player;
    connection_watcher_stop(&player->remote.watcher);
    gridfire_free(player->remote.server);
    if (player->bot) {
        bot_close(player->bot, host_interruption() ? INTERRUPTED_GRACE : EXIT_GRACE);
        printf("total games=%llu wins=%llu draws=%llu losses=%llu\n", player->games,
               player->by_state[REMOTE_WON], player->by_state[REMOTE_DRAW],
               player->by_state[REMOTE_LOST]);
        fflush(stdout);
    }
    if (host_interruption())
        raise(host_interruption());
}

int connect_main(int argc, char **argv)
{
    struct player *player = &the_player;
    read_options(player, argc, argv);
    if (optind == argc)
        errx(EXIT_USAGE, "name a bot, as in: gridfire connect -- @hunter");
    player->setup = (struct bot_setup){.command = command_of(&player->command, argv + optind),
                                       .limits = {.timeout = PATIENCE, .is_patient = true},
                                       .stderr_file = -1};
    if (player->setup.command[0] == '@' && !built_in_find(player->setup.command))
        errx(EXIT_USAGE, "the built-in bots are @random, @hunter, @expert and @adaptive");
    player->setup.config = config_bot_read(player->setup.command, NULL);
    if (player->setup.config)
        check_file(player, player->setup.config);
    bot_setups_prepare(&player->setup, 1, (const char *const[]){NULL});
    player->league_rules.rules = classic_rules;
    host_open(&player->host);
    player->remote.host = &player->host;
    player->remote.server =
        connection_new(&player->address, &player->credentials,
                       (struct gridfire_options){.reconnect = true, .probe = true});
    atexit(wind_up);
    remote_open(&player->remote);
    if (is_in_league(player) && isatty(STDERR_FILENO))
        warnx("playing in league %s; a game starts once another player is there",
              player->league.text);
    player->bot = bot_open(&player->host, &player->setup);
    return play(player);
}
