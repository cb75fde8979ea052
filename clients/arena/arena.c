/* gridfire arena: the command line, the server, and the way out. */
#include "clients/arena/built_in.h"
#include "clients/arena/report_duel.h"
#include "clients/arena/report_solo.h"
#include "clients/arena/runner.h"
#include "clients/arena/server_link.h"
#include "clients/common/json.h"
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
    struct tournament tournament;
    bool json;
    const char *log_path;
    struct arena_server server;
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
    struct tournament *tournament = &arena->tournament;
    if (option == 'g')
        tournament->robots = names_robots(text_of(optarg));
    else if (option == 'd')
        tournament->duel = true;
    else if (option == 'n')
        tournament->games = (int)flag_number("--games", optarg, 1, MOST_GAMES);
    else if (option == 's')
        tournament->seed = flag_number("--seed", optarg, 0, UINT64_MAX);
    else if (option == 't')
        tournament->timeout = parse_timeout(optarg);
    else if (option == 'j')
        tournament->jobs = (int)flag_number("--jobs", optarg, 1, JOB_LIMIT);
    else if (option == 'J')
        arena->json = true;
    else
        arena->log_path = optarg;
}

static void add_bot(struct tournament *tournament, const char *bot)
{
    if (tournament->bot_count == BOT_LIMIT)
        errx(EXIT_USAGE, "the arena takes %d bots at most", BOT_LIMIT);
    if (bot[0] == '\0' || (bot[0] == '@' && !built_in_find(bot)))
        errx(EXIT_USAGE, "'%s' is no bot; the built-in ones are @random, @hunter and @expert",
             text_quote(text_of(bot)).text);
    tournament->bots[tournament->bot_count++].name = bot;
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
    struct tournament *tournament = &arena->tournament;
    *tournament = (struct tournament){
        .jobs = 1, .seed = draw_seed(), .room_key = draw_seed(), .timeout = 2 * SECOND};
    for (int option;
         (option = next_option(argc, argv, options, usage, &arena->server.address)) != -1;)
        apply_option(arena, option);
    for (int i = optind; i < argc; i++)
        add_bot(tournament, argv[i]);
    if (tournament->bot_count < tournament_sides(tournament))
        errx(EXIT_USAGE, "name %s, such as @hunter; --help says more",
             tournament->duel ? "two bots or more" : "a bot");
    if (tournament->duel && tournament->robots)
        errx(EXIT_USAGE, "--duel is for Battleship; Robot World has one player");
    if (tournament->games == 0)
        tournament->games = tournament->duel ? DUEL_GAMES : SOLO_GAMES;
}

static int play(struct arena *arena)
{
    struct game_log log = {0};
    int ending = RUN_BROKEN;
    if (arena->log_path && !game_log_open(&log, arena->log_path, &arena->tournament))
        warnx("cannot use %s as the log: %s", arena->log_path, log.problem);
    else
        ending = run_tournament(&arena->tournament, &arena->server, &log);
    game_log_close(&log);
    return ending;
}

static int report(const struct arena *arena)
{
    const struct tournament *tournament = &arena->tournament;
    struct buffer out = {0};
    if (tournament->duel)
        (arena->json ? report_duel_json : report_duel)(&out, tournament);
    else
        (arena->json ? report_solo_json : report_solo)(&out, tournament);
    if (out.failed || fwrite(out.bytes, out.length, 1, stdout) != 1 || fflush(stdout) != 0)
        err(EXIT_USAGE, "cannot write the report");
    buffer_free(&out);
    for (int i = 0; i < tournament->bot_count; i++) {
        if (tournament->bots[i].dropped || tournament->bots[i].finished == 0)
            return EXIT_REFUSED;
    }
    return EXIT_SUCCESS;
}

/* By the signal itself, so that a shell's loop stops too. */
static void die_of(const struct arena *arena, int signal_number)
{
    warnx("interrupted after %d of %d games%s", arena->tournament.settled,
          arena->tournament.match_count,
          arena->tournament.duel && arena->log_path ? "; the same command goes on from there" : "");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

int arena_main(int argc, char **argv)
{
    struct arena arena = {0};
    json_exit_without_memory();
    read_command_line(&arena, argc, argv);
    tournament_schedule(&arena.tournament);
    setenv(GAME_VARIABLE, tournament_game(&arena.tournament), true);
    int ending = arena_server_start(&arena.server) ? play(&arena) : RUN_BROKEN;
    arena_server_stop(&arena.server);
    if (ending > 0)
        die_of(&arena, ending);
    int code = ending == RUN_COMPLETE ? report(&arena) : EXIT_NO_SERVER;
    tournament_free(&arena.tournament);
    return code;
}
