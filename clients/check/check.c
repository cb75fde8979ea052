/* gridfire check: runs transcripts and counts how they went, or records one. */
#include "clients/check/junit.h"
#include "clients/check/own_server.h"
#include "clients/check/plain.h"
#include "clients/check/record.h"
#include "clients/check/sources.h"
#include "clients/check/tap.h"
#include "clients/check/transcript.h"
#include "clients/common/subcommands.h"
#include "clients/common/timeout.h"
#include "protocol/base/base.h"

#include <err.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: gridfire check [OPTION...] FILE|FOLDER|-...\n"
    "       gridfire check --record [OPTION...] [FILE] >TRANSCRIPT\n"
    "Runs transcripts against a server, and shows the first mismatch in each.\n"
    "A folder stands for each *.txt below it, and - for standard input.\n"
    "Exits 0 if all pass, 1 on a mismatch, and 2 if a file or the server is unusable.\n"
    "\n" ADDRESS_USAGE
    "  --local       a private server for each, with its '# server:' line's options\n"
    "  --timeout S   how long to wait for a whole reply ($GRIDFIRE_TIMEOUT, or 10)\n"
    "  --tap         print TAP, as for: prove -e 'gridfire check --local --tap' FILES\n"
    "  --junit FILE  also write a report in JUnit's XML\n"
    "  --record      make a transcript of a file of commands, or of what you type\n"
    "\n"
    "A transcript:\n"
    "  # a comment\n"
    "  > NEW robots\n"
    "  < OK new game=robots id={id} state=* ...\n"
    "  > RESUME {id}\n"
    "  < OK resumed ...\n";

struct settings {
    struct address address;
    int milliseconds;
    bool local, tap, record;
    const char *junit;
};

static struct settings read_settings(int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"timeout", required_argument, NULL, 't'},
                                            {"local", no_argument, NULL, 'l'},
                                            {"tap", no_argument, NULL, 'T'},
                                            {"junit", required_argument, NULL, 'j'},
                                            {"record", no_argument, NULL, 'r'},
                                            {0}};
    struct settings settings = {.milliseconds = reply_milliseconds()};
    for (int option; (option = next_option(argc, argv, options, usage, &settings.address)) != -1;) {
        if (option == 't')
            settings.milliseconds =
                (int)flag_number("--timeout", optarg, 1, LONGEST_TIMEOUT_SECONDS) * 1000;
        if (option == 'j')
            settings.junit = optarg;
        settings.local |= option == 'l';
        settings.tap |= option == 'T';
        settings.record |= option == 'r';
    }
    return settings;
}

static void check_settings(const struct settings *settings, int paths)
{
    if (settings->local && address_is_given(&settings->address))
        errx(EXIT_USAGE,
             "--local starts its own server, so it goes with none of --host, --port and --unix");
    if (settings->record && (settings->tap || settings->junit))
        errx(EXIT_USAGE, "--record prints a transcript, so it goes with neither --tap nor --junit");
    if (settings->record && paths > 1)
        errx(EXIT_USAGE, "--record takes one file of commands at most");
    if (!settings->record && paths == 0)
        errx(EXIT_USAGE, "check needs at least one transcript; --help shows what one looks like");
}

static void run_locally(struct text transcript, int milliseconds, struct outcome *outcome)
{
    struct own_server server = {0};
    struct text rest = transcript;
    for (int line = 1; rest.length > 0; line++) {
        if (!server_options_add(&server.options, text_take_line(&rest), line, outcome))
            return;
    }
    if (own_server_start(&server, outcome))
        transcript_run(transcript, &server.local.address, milliseconds, outcome);
    own_server_stop(&server, outcome);
}

static void run(const struct settings *settings, const struct source *source,
                struct outcome *outcome)
{
    struct text transcript;
    if (!source_read(source, &transcript, outcome))
        return;
    if (settings->local)
        run_locally(transcript, settings->milliseconds, outcome);
    else
        transcript_run(transcript, &settings->address, settings->milliseconds, outcome);
}

static int run_and_report(const struct settings *settings, const struct source *source,
                          size_t number, struct junit *junit)
{
    struct outcome outcome = {.path = source->path};
    micros start = clock_now();
    run(settings, source, &outcome);
    if (settings->junit)
        junit_add(junit, &outcome, clock_now() - start);
    if (settings->tap)
        tap_print(&outcome, number);
    else
        plain_print(&outcome);
    fflush(stdout);
    outcome_free(&outcome);
    return outcome.exit_code;
}

static int run_all(const struct settings *settings, const struct sources *sources,
                   struct junit *junit)
{
    int worst = EXIT_SUCCESS;
    size_t failed = 0;
    if (settings->tap)
        tap_print_plan(sources->count);
    for (size_t i = 0; i < sources->count; i++) {
        int exit_code = run_and_report(settings, &sources->items[i], i + 1, junit);
        failed += exit_code != EXIT_SUCCESS;
        worst = exit_code > worst ? exit_code : worst;
    }
    printf("%s%zu passed, %zu failed\n", settings->tap ? "# " : "", sources->count - failed,
           failed);
    return worst;
}

static int check_paths(const struct settings *settings, char **paths)
{
    struct junit junit = settings->junit ? junit_open(settings->junit) : (struct junit){0};
    struct sources sources = {0};
    for (; *paths; paths++)
        sources_add(&sources, *paths);
    int exit_code = run_all(settings, &sources, &junit);
    sources_free(&sources);
    return settings->junit && !junit_close(&junit) ? EXIT_USAGE : exit_code;
}

int check_main(int argc, char **argv)
{
    struct settings settings = read_settings(argc, argv);
    check_settings(&settings, argc - optind);
    if (!settings.local)
        address_complete(&settings.address);
    if (settings.record)
        return record_file(optind < argc ? argv[optind] : "-",
                           settings.local ? NULL : &settings.address, settings.milliseconds);
    return check_paths(&settings, argv + optind);
}
