/* gridfire connect: an arena bot plays on a server, game after game. */
#include "clients/arena/built_in.h"
#include "clients/common/shell_quote.h"
#include "clients/common/subcommands.h"
#include "clients/connect/series.h"
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define SAVING_TIME_AFTER_SIGNAL (2 * SECOND)

static const char usage[] =
    "Usage: gridfire connect [OPTION...] -- BOT [ARGUMENT...]\n"
    "Runs an arena bot on a server, game after game, and goes on after a dropped link\n"
    "or a restarted server. A single word is a path, a shell command line, @random,\n"
    "@hunter, @expert or @adaptive.\n\n"
    "  --league NAME play in this league, until it is closed\n"
    "  --rules TEXT  play these rules, such as 'russian' or 'size=8 turn=salvo'\n"
    "  --games N     stop after this many games\n"
    "  --name NAME   your name ($GRIDFIRE_NAME)\n" KEY_FILE_USAGE ADDRESS_USAGE;

/* Static, for the handlers of exit and of signals. */
static struct series series;
static struct buffer command_line;
static pid_t own_process;

/* The link goes first, so that no match is paired while the bot saves. */
static void wind_up(micros grace)
{
    shutdown(series.uplink.link.socket, SHUT_RDWR);
    attached_bot_stop(&series.bot, grace);
    results_so_far_print_total(&series.results);
}

static void at_exit(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    wind_up(SAVING_TIME);
}

/* It ends the program from here, as that may be in any of several calls that wait. A built-in bot
 * is a fork, and so has this handler too. */
static void at_signal(int number)
{
    if (getpid() == own_process)
        wind_up(SAVING_TIME_AFTER_SIGNAL);
    signal(number, SIG_DFL);
    raise(number);
}

static void prepare_endings(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = at_signal};
    sigfillset(&action.sa_mask);
    own_process = getpid();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], SIG_IGN) != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    atexit(at_exit);
}

/* The arena's bots are shell command lines, so several words are quoted into one. */
static const char *command_of(char **words)
{
    if (!words[1])
        return words[0];
    buffer_add(&command_line, "exec");
    for (; *words; words++) {
        buffer_add(&command_line, " ");
        shell_quote(&command_line, *words);
    }
    buffer_append(&command_line, "", 1);
    if (command_line.failed)
        errx(EXIT_USAGE, "cannot hold the bot's command");
    return command_line.bytes;
}

static struct name name_of(const char *flag, const char *value)
{
    struct name name;
    if (!text_to_name(text_of(value), &name))
        errx(EXIT_USAGE, "%s takes 1 to %d letters, digits, '_', '.' or '-'", flag, NAME_LIMIT);
    return name;
}

static void find_player(const struct name *name, const char *key_file)
{
    if (name->text[0] != '\0')
        setenv("GRIDFIRE_NAME", name->text, 1);
    series.uplink.credentials = credentials_find(key_file);
    const struct name *found = &series.uplink.credentials.name;
    if (name->text[0] != '\0' && !names_match(name, found))
        errx(EXIT_USAGE, "--name is %s, but the key is for %s", name->text, found->text);
    if (series.league.text[0] != '\0' && found->text[0] == '\0')
        errx(EXIT_USAGE,
             "a league needs your name; give --key-file, or --name if there are no keys");
}

/* Sets the bot's variable too, since that decides which game the rules are for. */
static void choose_game(const char *rules)
{
    const char *named = getenv(GAME_VARIABLE);
    if (series.league.text[0] != '\0' || !named || named[0] == '\0')
        setenv(GAME_VARIABLE, named = "battleship", 1);
    struct text game = text_trim(text_of(named));
    bool is_robots = kind_find(text_take_word(&game)) == &robots_kind;
    struct refusal why;
    if (!rule_options_parse(&series.rules, is_robots ? &robots_kind : &battleship_kind,
                            text_of(rules), &why))
        errx(EXIT_USAGE, "--rules: %s", why.sentence);
}

static void read_options(int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            KEY_FILE_OPTION,
                                            {"league", required_argument, NULL, 'l'},
                                            {"rules", required_argument, NULL, 'r'},
                                            {"games", required_argument, NULL, 'g'},
                                            {"name", required_argument, NULL, 'n'},
                                            {0}};
    struct address *address = &series.uplink.address;
    struct name name = {{0}};
    const char *key_file = NULL;
    const char *rules = "";
    for (int option; (option = next_option(argc, argv, options, usage, address)) != -1;) {
        if (option == 'l')
            series.league = name_of("--league", optarg);
        else if (option == 'g')
            series.wanted = flag_number("--games", optarg, 1, UINT32_MAX);
        else if (option == 'r')
            rules = optarg;
        else if (option == 'n')
            name = name_of("--name", optarg);
        else
            key_file = optarg;
    }
    address_complete(address);
    find_player(&name, key_file);
    choose_game(rules);
}

int connect_main(int argc, char **argv)
{
    read_options(argc, argv);
    if (optind == argc)
        errx(EXIT_USAGE, "name a bot, as in: gridfire connect -- @hunter");
    series.bot.command = command_of(argv + optind);
    if (series.bot.command[0] == '@' && !built_in_find(series.bot.command))
        errx(EXIT_USAGE, "the built-in bots are @random, @hunter, @expert and @adaptive");
    uplink_open(&series.uplink);
    prepare_endings();
    return series_play(&series);
}
