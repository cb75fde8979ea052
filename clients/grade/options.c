/* The command line of gridfire grade. */
#include "clients/grade/internal.h"

#include "clients/common/address.h"

#include <stdlib.h>
#include <unistd.h>

enum { USUAL_MEGABYTES = 512, MOST_USUAL_JOBS = 4, LONGEST_BUILD_SECONDS = 3000 };
enum { USUAL_PASS_GRADE = 50, TOP_GRADE = 100 };

static const char usage[] =
    "Usage: gridfire grade [OPTION...] FOLDER --out DIR\n"
    "       gridfire grade [OPTION...] --try FOLDER\n"
    "Builds and plays each folder in FOLDER, in the sandbox, and gives it a grade from\n"
    "0 to 100. A submission has a Makefile, run, bot.py, bot.js, bot.c or Main.java.\n"
    "The same command again plays only late and corrected work.\n"
    "\n"
    "  --out DIR       for grades.csv, a page for each student in feedback/, and the log\n"
    "  --try           FOLDER is one submission: grade it so, and print its feedback\n"
    "\n"
    "  --pass-mark M   a built-in bot, a folder, or a number of shots (@hunter;\n"
    "                  among robots, @random)\n"
    "  --top-mark M    likewise, for the grade 100 (@expert)\n"
    "  --pass-grade N  the grade at the pass mark (50)\n"
    "\n"
    "  --game G        battleship or robots (battleship)\n"
    "  --rules TEXT    other rules, such as russian or 'size=8 turn=salvo'\n"
    "  --games N       for each submission (1000)\n"
    "  --jobs N        games or builds at a time (one for each core, up to 4)\n"
    "  --seed S        repeat a run; its fleets are then no secret\n"
    "\n"
    "  --timeout S     seconds for each command (2)\n"
    "  --start-time S  seconds more for a new process's first command (5)\n"
    "  --game-time S   seconds for all of a bot's commands in one game (10)\n"
    "  --build-time S  seconds for a build (60)\n"
    "  --memory MB     for a bot and its children together (512)\n"
    "  --no-sandbox    run builds and bots as you, with your files and your network\n";

static const struct option options[] = {
    ARENA_OPTIONS,
    {"out", required_argument, NULL, 'o'},
    {"try", no_argument, NULL, 'y'},
    {"pass-mark", required_argument, NULL, 'p'},
    {"top-mark", required_argument, NULL, 'x'},
    {"pass-grade", required_argument, NULL, 'G'},
    {"build-time", required_argument, NULL, 'u'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static struct grading usual_grading(void)
{
    struct grading grading = {.settings = arena_usual_settings(),
                              .build_time = 60 * SECOND,
                              .marks = {[PASS_MARK] = {.grade = USUAL_PASS_GRADE},
                                        [TOP_MARK] = {.given = "@expert", .grade = TOP_GRADE}}};
    struct arena_settings *settings = &grading.settings;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    settings->jobs = cores < 1 ? 1 : cores < MOST_USUAL_JOBS ? (int)cores : MOST_USUAL_JOBS;
    settings->limits.sandbox = true;
    settings->limits.game_time = 10 * SECOND;
    settings->limits.memory_mb = HOST_MEASURES_MEMORY ? USUAL_MEGABYTES : 0;
    /* A page shows fleets, and a bot can print all that it has met, for its next version. */
    settings->fresh_seeds = true;
    return grading;
}

static void take_option(struct grading *grading, int option)
{
    if (option == 'o')
        grading->out = optarg;
    else if (option == 'y')
        grading->is_trial = true;
    else if (option == 'p' || option == 'x')
        grading->marks[option == 'p' ? PASS_MARK : TOP_MARK].given = optarg;
    else if (option == 'G')
        grading->marks[PASS_MARK].grade =
            (int)flag_number("--pass-grade", optarg, 0, TOP_GRADE - 1);
    else if (option == 'u')
        grading->build_time =
            (micros)flag_number("--build-time", optarg, 1, LONGEST_BUILD_SECONDS) * SECOND;
    else
        arena_take_option(&grading->settings, option);
}

struct grading grading_of_options(int argc, char **argv)
{
    struct grading grading = usual_grading();
    struct address unused = {0};
    for (int option; (option = next_option(argc, argv, options, usage, &unused)) != -1;)
        take_option(&grading, option);
    if (optind != argc - 1 || argv[optind][0] == '\0')
        grade_refuse("name one folder: that of all the submissions, or with --try that of one");
    grading.folder = argv[optind];
    if (grading.is_trial && grading.out)
        grade_refuse("--try keeps no files, so leave out --out");
    if (!grading.is_trial && (!grading.out || grading.out[0] == '\0'))
        grade_refuse("give --out DIR for the grades of a class, or --try for one submission");
    if (!grading.marks[PASS_MARK].given) /* Among robots, @hunter sweeps as @expert does. */
        grading.marks[PASS_MARK].given = grading.settings.robots ? "@random" : "@hunter";
    return grading;
}
