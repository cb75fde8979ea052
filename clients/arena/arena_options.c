/* The command line of gridfire arena. */
#include "clients/arena/internal.h"

#include "clients/common/printable.h"
#include "clients/host/host.h"
#include "clients/view/view.h"
#include "protocol/base/base.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SOLO_GAMES = 1000, DUEL_GAMES = 100, SPRT_GAMES = 10000, MOST_GAMES = 1000000 };
enum { FEWEST_SERIES = 20 }; /* unless --games asks for less */
enum { LONGEST_TIME = 3000, LARGEST_LEAD = 1000, MOST_MEGABYTES = 1000000 };

static const char usage[] =
    "Usage: gridfire arena [OPTION...] BOT...\n"
    "Plays every BOT on the same games, and ranks them. A BOT is @random, @hunter,\n"
    "@expert, @adaptive, a config file named NAME.conf, or a program or shell command\n"
    "that writes protocol commands on stdout and reads the replies on stdin. Outside\n"
    "the sandbox, a bot can do all that you can.\n"
    "\n"
    "  --roster FILE   more bots: a label and a command on each line, as CSV\n"
    "  --column NAME   the heading of the roster's column of labels\n"
    "  --game G        battleship or robots (battleship)\n"
    "  --rules TEXT    other rules, such as russian or 'size=8 turn=salvo'\n"
    "  --duel          play the bots against each other, in a round robin\n"
    "  --gauntlet      a duel of the first bot against each of the rest\n"
    "  --games N       for each bot (1000), or each pair in a duel (100)\n"
    "  --series N      in series of N games against one opponent, which a bot may learn\n"
    "  --fleets STYLE  the habit that the fleets have, such as edges (uniform)\n"
    "  --sprt D        stop once it is known whether the first of two bots is better\n"
    "                  by D shots, or D Elo in a duel; --games is the cap (10000)\n"
    "  --seed S        repeat a run (without it, each game's seed is drawn in secret)\n"
    "  --drop-after N  failures in a row, after which a bot forfeits the rest; 0 for\n"
    "                  never (only if it does not start, or fails all of its first 20)\n"
    "  --jobs N        games at a time (1)\n"
    "  --host H, --port N   have this server referee\n"
    "  --unix PATH          or the one on this socket\n"
    "  --tls, --tls-ca FILE  reach it by TLS, as gridfire send does\n"
    "\n"
    "  --sandbox       no network, and no sight of the log or of other bots\n"
    "  --no-sandbox    without it, even with --roster, which otherwise implies it\n"
    "  --timeout S     seconds for each command, such as 0.5 (2)\n"
    "  --start-time S  seconds more for a new process's first command (5)\n"
    "  --game-time S   seconds for all of a bot's commands in one game\n"
    "  --memory MB     for a bot and its children together\n"
    "\n"
    "  --json          report as JSON\n"
    "  --csv FILE      also write a sheet, with a row for each bot\n"
    "  --html FILE     also write a page, with charts and replays\n"
    "  --log FILE      write a JSON line for each game, and go on from those it has\n"
    "  --again N[:B]   only run the log's game N once more, with the Bth bot (1)\n"
    "  --stderr DIR    keep each bot's standard error in DIR/LABEL.stderr\n";

static const struct option options[] = {
    COMMON_OPTIONS,
    ARENA_OPTIONS,
    {"roster", required_argument, NULL, 'r'},
    {"column", required_argument, NULL, 'C'},
    {"duel", no_argument, NULL, 'd'},
    {"gauntlet", no_argument, NULL, 'G'},
    {"series", required_argument, NULL, 'N'},
    {"fleets", required_argument, NULL, 'F'},
    {"sprt", required_argument, NULL, 'p'},
    {"drop-after", required_argument, NULL, 'D'},
    {"again", required_argument, NULL, 'A'},
    {"json", no_argument, NULL, 'J'},
    {"csv", required_argument, NULL, 'c'},
    {"html", required_argument, NULL, 'w'},
    {"log", required_argument, NULL, 'l'},
    {"stderr", required_argument, NULL, 'e'},
    {0},
};

static double read_amount(const char *flag, const char *unit, int most)
{
    char *end;
    double amount = strtod(optarg, &end);
    if (*end != '\0' || !(amount >= 0.001 && amount <= most))
        errx(EXIT_USAGE, "%s takes %s from 0.001 to %d, not '%s'", flag, unit, most,
             text_quote(text_of(optarg)).text);
    return amount;
}

static micros read_seconds(const char *flag)
{
    return llround(read_amount(flag, "seconds", LONGEST_TIME) * SECOND);
}

static bool names_robots(struct text game)
{
    if (!text_is(game, "robots") && !text_is(game, "battleship"))
        errx(EXIT_USAGE, "--game takes battleship or robots, not '%s'", text_quote(game).text);
    return text_is(game, "robots");
}

/* NULL for the uniform one. */
static const struct fleet_style *read_style(struct text name)
{
    const struct fleet_style *style = fleet_style_find(name);
    if (style)
        return style == fleet_styles ? NULL : style;
    warnx("'%s' is no style; --fleets takes one of these:", text_quote(name).text);
    for (int i = 0; i < FLEET_STYLE_COUNT; i++)
        fprintf(stderr, "  %-11s %s\n", fleet_styles[i].name, fleet_styles[i].summary);
    exit(EXIT_USAGE);
}

/* It is struck out of the command line, which every process can read. */
static void take_seed(struct arena_settings *settings)
{
    settings->seed = flag_number("--seed", optarg, 0, UINT64_MAX);
    settings->seeded = true;
    memset(optarg, '*', strlen(optarg));
}

static void take_drop_after(struct tournament *tournament)
{
    tournament->drop_after = (int)flag_number("--drop-after", optarg, 0, MOST_GAMES);
    tournament->drop_after_given = true;
}

static void apply_to_games(struct tournament *tournament, int option)
{
    if (option == 'd')
        tournament->duel = true;
    else if (option == 'G')
        tournament->duel = tournament->gauntlet = true;
    else if (option == 'N')
        tournament->series = (int)flag_number("--series", optarg, 1, LONGEST_SERIES);
    else if (option == 'F')
        tournament->fleets = read_style(text_of(optarg));
    else if (option == 'p')
        tournament->sprt.delta = read_amount("--sprt", "shots or Elo", LARGEST_LEAD);
    else if (option == 'D')
        take_drop_after(tournament);
}

static void apply_to_limits(struct limits *limits, int option)
{
    limits->sandbox_given |= option == 'b' || option == 'B';
    if (option == 'b' || option == 'B')
        limits->sandbox = option == 'b';
    else if (option == 't')
        limits->timeout = read_seconds("--timeout");
    else if (option == 'S')
        limits->start_time = read_seconds("--start-time");
    else if (option == 'T')
        limits->game_time = read_seconds("--game-time");
    else if (option == 'm' && !HOST_MEASURES_MEMORY)
        errx(EXIT_USAGE, "--memory works only on Linux");
    else if (option == 'm')
        limits->memory_mb = (int)flag_number("--memory", optarg, 1, MOST_MEGABYTES);
}

struct arena_settings arena_usual_settings(void)
{
    return (struct arena_settings){.jobs = 1,
                                   .limits = {.timeout = 2 * SECOND, .start_time = 5 * SECOND}};
}

void arena_take_option(struct arena_settings *settings, int option)
{
    apply_to_limits(&settings->limits, option);
    if (option == 'g')
        settings->robots = names_robots(text_of(optarg));
    else if (option == 'R' && settings->rule_count == MOST_RULE_TEXTS)
        errx(EXIT_USAGE, "--rules is given over %d times", MOST_RULE_TEXTS);
    else if (option == 'R')
        settings->rules[settings->rule_count++] = optarg;
    else if (option == 'n')
        settings->games = (int)flag_number("--games", optarg, 1, MOST_GAMES);
    else if (option == 's')
        take_seed(settings);
    else if (option == 'j')
        settings->jobs = (int)flag_number("--jobs", optarg, 1, JOB_LIMIT);
}

static void apply_to_files(struct arena_options *files, int option)
{
    if (option == 'r' && files->roster)
        errx(EXIT_USAGE, "--roster is given twice; put all the bots in one file");
    else if (option == 'r')
        files->roster = optarg;
    else if (option == 'C')
        files->column = optarg;
    else if (option == 'J')
        files->json = true;
    else if (option == 'c')
        files->csv = optarg;
    else if (option == 'w')
        files->html = optarg;
    else if (option == 'l')
        files->settings.log = optarg;
    else if (option == 'A')
        files->again = optarg;
    else if (option == 'e')
        files->settings.stderr_folder = optarg;
}

static struct rule_options read_rules(const struct arena_settings *settings)
{
    const struct game_kind *kind = settings->robots ? &robots_kind : &battleship_kind;
    struct rule_options given = {0};
    struct refusal why;
    if (!host_read_rules(&given, kind, settings->rules, settings->rule_count, &why) ||
        !rules_check(&given.rules, &why))
        errx(EXIT_USAGE, "--rules: %s", why.sentence);
    return given;
}

void arena_check_settings(const struct arena_settings *settings, int count)
{
    read_rules(settings);
    tournament_check_size((size_t)count * (size_t)settings->games);
}

static void adopt_settings(struct tournament *tournament, const struct arena_settings *settings)
{
    tournament->robots = settings->robots;
    tournament->games = settings->games;
    tournament->jobs = settings->jobs;
    tournament->seeded = settings->seeded;
    tournament->seed = settings->seed;
    tournament->fresh_seeds = settings->fresh_seeds && !settings->seeded;
    tournament->limits = settings->limits;
    struct rule_options given = read_rules(settings);
    tournament->rules = given.rules;
    tournament->spelling = given.spelling;
}

/* Without --rules, the config files that name rules decide, and must agree. */
static void adopt_rules_of_files(struct tournament *tournament)
{
    const struct config_bot *first = NULL;
    for (int i = 0; i < tournament->bot_count; i++) {
        const struct config_bot *file = tournament->bots[i].config;
        if (!config_bot_has_rules(file))
            continue;
        first = first ? first : file;
        if (!rules_are_equal(&first->config.rules.rules, &file->config.rules.rules)) {
            printable_warn("%s and %s name different rules; choose with --rules", first->path,
                           file->path);
            exit(EXIT_USAGE);
        }
    }
    if (!first)
        return;
    tournament->rules = first->config.rules.rules;
    tournament->spelling = first->config.rules.spelling;
    printable_warn("playing by the rules in %s; --rules gives others", first->path);
}

/* The first `named` bots are from the command line. A file of the roster that cannot play fails as
 * any bot may, so that one submission does not stop the run of a whole class. */
static void check_files(const struct tournament *tournament, int named)
{
    for (int i = 0; i < tournament->bot_count; i++) {
        struct config_bot *file = tournament->bots[i].config;
        if (file && config_bot_check(file, &tournament->rules, tournament->duel))
            config_bot_warn(file, &tournament->rules);
        else if (file && i < named)
            errx(EXIT_USAGE, "%s", file->fault);
    }
}

static int usual_games(const struct tournament *tournament)
{
    int games = tournament->sprt.delta > 0 ? SPRT_GAMES
                : tournament->duel         ? DUEL_GAMES
                                           : SOLO_GAMES;
    return games < FEWEST_SERIES * tournament->series ? FEWEST_SERIES * tournament->series : games;
}

static void complete(struct tournament *tournament)
{
    if (tournament->bot_count < tournament_sides(tournament))
        errx(EXIT_USAGE, "name %s, such as @hunter; --help says more",
             tournament->duel ? "two bots or more" : "a bot");
    if (tournament->duel && tournament->bot_count > TURN_TAKERS)
        errx(EXIT_USAGE, "a duel takes %d bots at most", TURN_TAKERS);
    tournament->one_by_one |= tournament->bot_count > TURN_TAKERS;
    if (tournament->duel && tournament->robots)
        errx(EXIT_USAGE, "duels are for Battleship; Robot World has one player");
    if (tournament->sprt.delta > 0 && tournament->bot_count != 2)
        errx(EXIT_USAGE, "--sprt compares two bots, not %d", tournament->bot_count);
    if (tournament->robots && (tournament->series > 0 || tournament->fleets))
        errx(EXIT_USAGE, "--series and --fleets are for Battleship; robots have no habits");
    if (tournament->duel && tournament->fleets)
        errx(EXIT_USAGE, "--fleets is for solo runs; in a duel the bots place their own");
    if (tournament->fleets && tournament->series == 0)
        warnx("without --series, each game is against a new opponent, whom no bot can learn");
    int length = tournament_series_length(tournament);
    int games = tournament->games > 0 ? tournament->games : usual_games(tournament);
    tournament->games = (games + length - 1) / length * length;
}

struct arena_options arena_options_read(int argc, char **argv, struct tournament *tournament)
{
    struct arena_options chosen = {.settings = arena_usual_settings()};
    for (int option; (option = next_option(argc, argv, options, usage, &chosen.address)) != -1;) {
        arena_take_option(&chosen.settings, option);
        apply_to_games(tournament, option);
        apply_to_files(&chosen, option);
    }
    adopt_settings(tournament, &chosen.settings);
    for (int i = optind; i < argc; i++)
        roster_add_command(tournament, argv[i]);
    if (chosen.roster)
        roster_add_file(tournament, chosen.roster, chosen.column);
    else if (chosen.column)
        errx(EXIT_USAGE, "--column picks a column of the sheet that --roster names");
    if (!tournament->limits.sandbox_given)
        tournament->limits.sandbox = chosen.roster != NULL;
    if (chosen.settings.rule_count == 0 && !tournament->robots)
        adopt_rules_of_files(tournament);
    check_files(tournament, argc - optind);
    complete(tournament);
    return chosen;
}

/* No entry's config file sets the rules, or one submission could change them for all. */
void arena_options_of_entries(struct tournament *tournament, const struct arena_settings *settings,
                              const struct arena_entry *entries, int count)
{
    tournament->one_by_one = true;
    adopt_settings(tournament, settings);
    for (int i = 0; i < count; i++)
        roster_add_entry(tournament, &entries[i]);
    check_files(tournament, 0);
    complete(tournament);
}
