/* gridfire arena: the command line, the server, and the way out. */
#include "clients/arena/built_in.h"
#include "clients/arena/report.h"
#include "clients/arena/runner.h"
#include "clients/common/link.h"
#include "clients/common/local_server.h"
#include "clients/common/subcommands.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOLO_GAMES = 1000, DUEL_GAMES = 100, MOST_GAMES = 1000000, LONGEST_TIMEOUT = 3000 };

static const char usage[] =
    "Usage: gridfire arena [OPTION...] BOT...\n"
    "Plays every BOT on the same games, and says how many shots it needs. A BOT is\n"
    "@random, @hunter, @expert, or a program or shell command that writes protocol\n"
    "commands on stdout and reads the replies on stdin. The arena is no sandbox.\n"
    "\n"
    "  --game G      battleship or robots (battleship)\n"
    "  --duel        play the bots against each other, in a round robin\n"
    "  --games N     for each bot (1000), or each pair in a duel (100)\n"
    "  --seed S      the first game's seed, which gives the rest (drawn at random)\n"
    "  --timeout S   seconds for each command, such as 0.5 (2)\n"
    "  --jobs N      games at a time (1)\n"
    "  --json        report as JSON\n"
    "  --log FILE    write a JSON line for each game; a duel goes on from it\n"
    "  --host H, --port N   use this server, not a private one\n";

static const struct option options[] = {
    COMMON_OPTIONS,
    {"game", required_argument, NULL, 'g'},
    {"duel", no_argument, NULL, 'd'},
    {"games", required_argument, NULL, 'n'},
    {"seed", required_argument, NULL, 's'},
    {"timeout", required_argument, NULL, 't'},
    {"jobs", required_argument, NULL, 'j'},
    {"json", no_argument, NULL, 'J'},
    {"log", required_argument, NULL, 'l'},
    {0},
};

struct arena {
    struct contest contest;
    bool json;
    const char *log_path;
    struct local_server server;
};

static micros parse_timeout(const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if (*end != '\0' || !(seconds >= 0.001 && seconds <= LONGEST_TIMEOUT))
        errx(EXIT_USAGE, "--timeout takes seconds from 0.001 to %d, not '%s'", LONGEST_TIMEOUT,
             text_quote(text_of(value)).text);
    return llround(seconds * SECOND);
}

static bool names_robots(struct text game)
{
    if (!text_is(game, "robots") && !text_is(game, "battleship"))
        errx(EXIT_USAGE, "--game takes battleship or robots, not '%s'", text_quote(game).text);
    return text_is(game, "robots");
}

static void apply_option(struct arena *arena, int option)
{
    struct contest *contest = &arena->contest;
    if (option == 'g')
        contest->robots = names_robots(text_of(optarg));
    else if (option == 'd')
        contest->duel = true;
    else if (option == 'n')
        contest->games = (int)flag_number("--games", optarg, 1, MOST_GAMES);
    else if (option == 's')
        contest->seed = flag_number("--seed", optarg, 0, UINT64_MAX);
    else if (option == 't')
        contest->timeout = parse_timeout(optarg);
    else if (option == 'j')
        contest->jobs = (int)flag_number("--jobs", optarg, 1, JOB_LIMIT);
    else if (option == 'J')
        arena->json = true;
    else
        arena->log_path = optarg;
}

static void enter(struct contest *contest, const char *bot)
{
    if (contest->entrant_count == ENTRANT_LIMIT)
        errx(EXIT_USAGE, "the arena takes %d bots at most", ENTRANT_LIMIT);
    if (bot[0] == '\0' || (bot[0] == '@' && !built_in_find(bot)))
        errx(EXIT_USAGE, "'%s' is no bot; the built-in ones are @random, @hunter and @expert",
             text_quote(text_of(bot)).text);
    contest->entrants[contest->entrant_count++].name = bot;
}

static uint64_t draw_seed(void)
{
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        err(EXIT_USAGE, "cannot draw a seed");
    return seed & SEED_MASK;
}

static void read_command_line(struct arena *arena, int argc, char **argv)
{
    struct contest *contest = &arena->contest;
    *contest = (struct contest){
        .jobs = 1, .seed = draw_seed(), .room_key = draw_seed(), .timeout = 2 * SECOND};
    for (int option; (option = next_option(argc, argv, options, usage, &contest->address)) != -1;)
        apply_option(arena, option);
    for (int i = optind; i < argc; i++)
        enter(contest, argv[i]);
    if (contest->entrant_count < contest_sides(contest))
        errx(EXIT_USAGE, "name %s, such as @hunter; --help says more",
             contest->duel ? "two bots or more" : "a bot");
    if (contest->duel && contest->robots)
        errx(EXIT_USAGE, "--duel is for Battleship; Robot World has one player");
    if (contest->games == 0)
        contest->games = contest->duel ? DUEL_GAMES : SOLO_GAMES;
}

/* The private server's clocks are out of the way: the arena keeps the time. */
static bool find_server(struct arena *arena)
{
    static const char *const settings[] = {"--idle-timeout", "0", "--move-time", "86400", NULL};
    struct address *address = &arena->contest.address;
    if (address->host || address->port != 0)
        address_complete(address);
    else if (local_server_start(&arena->server, beside_this_program("gridfired"), settings))
        *address = arena->server.address;
    else
        return false;
    struct link link;
    bool answers = link_open_script(&link, address);
    if (!answers)
        warnx("%s", link.problem);
    link_close(&link);
    return answers;
}

static int play(struct arena *arena)
{
    struct game_log log = {0};
    int ending = RUN_BROKEN;
    if (arena->log_path && !game_log_open(&log, arena->log_path, &arena->contest))
        warnx("cannot use %s as the log: %s", arena->log_path, log.problem);
    else
        ending = run_contest(&arena->contest, &log);
    game_log_close(&log);
    return ending;
}

static int report(const struct arena *arena)
{
    const struct contest *contest = &arena->contest;
    struct buffer out = {0};
    if (contest->duel)
        (arena->json ? report_duel_json : report_duel)(&out, contest);
    else
        (arena->json ? report_solo_json : report_solo)(&out, contest);
    if (out.failed || fwrite(out.bytes, out.length, 1, stdout) != 1 || fflush(stdout) != 0)
        err(EXIT_USAGE, "cannot write the report");
    buffer_free(&out);
    for (int i = 0; i < contest->entrant_count; i++) {
        if (contest->entrants[i].dropped || contest->entrants[i].finished == 0)
            return EXIT_REFUSED;
    }
    return EXIT_SUCCESS;
}

/* By the signal itself, so that a shell's loop stops too. */
static void die_of(const struct arena *arena, int signal_number)
{
    warnx("interrupted after %d of %d games%s", arena->contest.settled,
          arena->contest.fixture_count,
          arena->contest.duel && arena->log_path ? "; the same command goes on from there" : "");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

int arena_main(int argc, char **argv)
{
    struct arena arena = {0};
    read_command_line(&arena, argc, argv);
    contest_schedule(&arena.contest);
    setenv(GAME_VARIABLE, contest_game(&arena.contest), true);
    int ending = find_server(&arena) ? play(&arena) : RUN_BROKEN;
    local_server_stop(&arena.server, SIGKILL);
    if (ending > 0)
        die_of(&arena, ending);
    int code = ending == RUN_COMPLETE ? report(&arena) : EXIT_NO_SERVER;
    contest_free(&arena.contest);
    return code;
}
