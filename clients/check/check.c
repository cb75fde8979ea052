/* gridfire check: runs or updates transcripts and counts how they went, or records one. */
#include "clients/check/internal.h"
#include "clients/common/printable.h"
#include "clients/common/subcommands.h"
#include "clients/common/whole_file.h"
#include "protocol/base/base.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* ---- The transcripts that a command line names: files, folders, and - for stdin ---- */

/* Starts zeroed. */
struct sources {
    size_t count;
    struct source {
        char *path;
        int error; /* the errno of a folder that could not be searched */
        bool is_empty_folder;
    } * items;
};

static struct source *add(struct sources *sources, const char *path)
{
    struct source source = {.path = strdup(path)};
    struct source *items = realloc(sources->items, (sources->count + 1) * sizeof source);
    if (!items || !source.path)
        err(EXIT_USAGE, "%s", path);
    sources->items = items;
    items[sources->count] = source;
    return &items[sources->count++];
}

static bool source_is_named_as_transcript(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && text_is(text_of(ending), ".txt");
}

/* A folder that is being read, and those that led to it. */
struct trail {
    struct stat folder;
    const struct trail *above;
};

static bool is_on_trail(const struct trail *trail, const struct stat *folder)
{
    for (; trail; trail = trail->above)
        if (file_is_same(&trail->folder, folder))
            return true;
    return false;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **first, const struct dirent **second)
{
    return strcmp((*first)->d_name, (*second)->d_name);
}

static void visit(struct sources *sources, const char *path, const struct trail *above);

static void visit_entries(struct sources *sources, const char *folder, const struct trail *trail)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_name), error = errno;
    if (count < 0)
        add(sources, folder)->error = error;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = NULL;
        if (asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) < 0)
            err(EXIT_USAGE, "%s", folder);
        visit(sources, path, trail);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

/* Links are followed. One that leads nowhere counts as a file, so that reading it says so. */
static void visit(struct sources *sources, const char *path, const struct trail *above)
{
    struct trail trail = {.above = above};
    struct stat *status = &trail.folder;
    int error = stat(path, status) == 0 ? 0 : errno;
    if (error != 0 && (error != ENOENT || lstat(path, status) != 0))
        add(sources, path)->error = error;
    else if (S_ISDIR(status->st_mode) && !is_on_trail(above, status))
        visit_entries(sources, path, &trail);
    else if ((S_ISREG(status->st_mode) || S_ISLNK(status->st_mode)) &&
             source_is_named_as_transcript(path))
        add(sources, path);
}

static void add_folder(struct sources *sources, const char *path)
{
    size_t before = sources->count;
    visit(sources, path, NULL);
    if (sources->count == before)
        add(sources, path)->is_empty_folder = true;
}

/* Adds `path`, or for a folder each *.txt below it that is not hidden, in the order of strcmp. */
static void sources_add(struct sources *sources, char *path)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(sources, path);
    else
        add(sources, path);
}

static void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].path);
    free(sources->items);
}

/* Returns 0, or an errno. */
static int read_file(const char *path, struct text *text)
{
    static char bytes[TRANSCRIPT_LIMIT + 1];
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return errno;
    *text = (struct text){bytes, fread(bytes, 1, sizeof bytes, file)};
    int error = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    return error;
}

/* The text lasts until the next call. */
static bool source_read(const struct source *source, struct text *text, struct outcome *outcome)
{
    *text = text_of("");
    if (source->is_empty_folder)
        return outcome_fail(outcome, EXIT_USAGE, 0, "this folder has no transcript (*.txt)");
    int error = source->error != 0 ? source->error : read_file(source->path, text);
    if (error != 0)
        return outcome_fail(outcome, EXIT_USAGE, 0, "%s", strerror(error));
    if (text->length > TRANSCRIPT_LIMIT)
        return outcome_fail(outcome, EXIT_USAGE, 0,
                            "too large; a transcript can have 1 MiB at most");
    return true;
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire check [OPTION...] FILE|FOLDER|-...\n"
    "       gridfire check --update [OPTION...] FILE|FOLDER...\n"
    "       gridfire check --record [OPTION...] [FILE] >TRANSCRIPT\n"
    "Runs transcripts against a server, and shows the first mismatch in each.\n"
    "A folder stands for each *.txt below it, and - for standard input.\n"
    "Exits 0 if none fails, 1 on a mismatch, and 2 if a file or server is unusable.\n"
    "\n" ADDRESS_USAGE
    "  --local       a private server for each, with its '# server:' line's options\n"
    "  --exact       a reply may have no further keys after those that are expected\n"
    "  --timeout S   how long to wait for a whole reply ($GRIDFIRE_TIMEOUT, or 10)\n"
    "  --tap         print TAP, as for: prove -e 'gridfire check --local --tap' FILES\n"
    "  --junit FILE  also write a report in JUnit's XML\n"
    "  --update      rewrite the expected lines that no longer match, in place\n"
    "  --record      make a transcript of a file of commands, or of what you type\n"
    "\n"
    "A transcript:\n"
    "  # a comment\n"
    "  > NEW robots\n"
    "  < OK new game=robots id={id} state=* ...\n"
    "  > RESUME {id}\n"
    "  < OK resumed ...\n"
    "One with the line '! needs --local REASON' is skipped without --local.\n";

struct settings {
    struct address address;
    int milliseconds;
    bool local, exact, tap, update, record;
    const char *junit;
};

static struct settings read_settings(int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"timeout", required_argument, NULL, 't'},
                                            {"local", no_argument, NULL, 'l'},
                                            {"tap", no_argument, NULL, 'T'},
                                            {"junit", required_argument, NULL, 'j'},
                                            {"exact", no_argument, NULL, 'e'},
                                            {"update", no_argument, NULL, 'w'},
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
        settings.exact |= option == 'e';
        settings.update |= option == 'w';
        settings.record |= option == 'r';
    }
    return settings;
}

static void check_settings(const struct settings *settings, int paths)
{
    if (settings->local && address_is_given(&settings->address))
        errx(EXIT_USAGE, "--local starts its own server, so it goes with none of --host, --port, "
                         "--unix and --tls");
    if (settings->record && (settings->tap || settings->junit))
        errx(EXIT_USAGE, "--record prints a transcript, so it goes with neither --tap nor --junit");
    if (settings->update && (settings->record || settings->tap || settings->junit))
        errx(
            EXIT_USAGE,
            "--update prints what it changed, so it goes with none of --record, --tap and --junit");
    /* Or "--junit *.txt" would write over the first of them. */
    if (settings->junit && source_is_named_as_transcript(settings->junit))
        errx(EXIT_USAGE, "--junit needs a file to write, such as report.xml, and not a *.txt");
    if (settings->record && paths > 1)
        errx(EXIT_USAGE, "--record takes one file of commands at most");
    if (!settings->record && paths == 0)
        errx(EXIT_USAGE, "check needs at least one transcript; --help shows what one looks like");
}

static void run_locally(struct text transcript, struct playing playing, struct outcome *outcome)
{
    struct own_server server = {0};
    struct text rest = text_without_bom(transcript);
    for (int line = 1; rest.length > 0; line++) {
        if (!server_options_add(&server.options, text_take_line(&rest), line, outcome))
            return;
    }
    playing.address = &server.local.address;
    if (own_server_start(&server, outcome))
        transcript_run(transcript, playing, outcome);
    own_server_stop(&server, outcome);
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Someone may have saved the file while it was being run. */
static bool still_holds(const char *path, struct text content)
{
    struct buffer now = {0};
    bool holds =
        whole_file_read(path, TRANSCRIPT_LIMIT, &now) && texts_equal(buffer_text(&now), content);
    buffer_free(&now);
    return holds;
}

static bool save(const struct update *update, struct text old, struct outcome *outcome)
{
    const char *problem = NULL;
    if (update->text.failed || update->text.length > TRANSCRIPT_LIMIT)
        problem = "a transcript can have 1 MiB at most";
    else if (!still_holds(outcome->path, old))
        problem = "the file has changed meanwhile";
    else if (!whole_file_replace(outcome->path, buffer_text(&update->text)))
        problem = strerror(errno);
    if (problem)
        return outcome_fail(outcome, EXIT_USAGE, 0, "not updated: %s", problem);
    buffer_append(&outcome->details, buffer_text(&update->changes).start, update->changes.length);
    return true;
}

static void run(const struct settings *settings, const struct source *source,
                struct outcome *outcome)
{
    struct text transcript;
    if (!source_read(source, &transcript, outcome))
        return;
    if (settings->update && !is_regular_file(source->path)) {
        outcome_fail(outcome, EXIT_USAGE, 0, "--update needs a file that it can rewrite");
        return;
    }
    struct text need = transcript_need(transcript);
    if (need.length > 0 && !settings->local) {
        outcome->is_skipped = true;
        printable_add(&outcome->problem, need);
        return;
    }
    struct update update = {0};
    struct playing playing = {&settings->address, settings->milliseconds, settings->exact,
                              settings->update ? &update : NULL};
    if (settings->local)
        run_locally(transcript, playing, outcome);
    else
        transcript_run(transcript, playing, outcome);
    if (settings->update && outcome->exit_code != EXIT_SUCCESS)
        outcome_add_detail(outcome, "note:", text_of("the file is left as it was"));
    else if (update.changes.length > 0)
        outcome->is_updated = save(&update, transcript, outcome);
    update_free(&update);
}

struct tally {
    struct test_report report;
    size_t updated; /* The report counts these as passed. */
    int worst_exit_code;
};

static void run_and_report(const struct settings *settings, const struct source *source,
                           struct tally *tally)
{
    struct outcome outcome = {.path = source->path};
    micros start = clock_now();
    run(settings, source, &outcome);
    outcome_report(&outcome, clock_now() - start, &tally->report);
    if (!settings->tap)
        plain_print(&outcome);
    fflush(stdout);
    tally->updated += outcome.is_updated;
    if (outcome.exit_code > tally->worst_exit_code)
        tally->worst_exit_code = outcome.exit_code;
    outcome_free(&outcome);
}

static void print_summary(const struct tally *tally)
{
    const size_t *counts = tally->report.counts;
    printf("%s%zu passed, %zu failed", tally->report.tap ? "# " : "",
           counts[TEST_PASSED] - tally->updated, counts[TEST_FAILED] + counts[TEST_ERRED]);
    if (tally->updated > 0)
        printf(", %zu updated", tally->updated);
    if (counts[TEST_SKIPPED] > 0)
        printf(", %zu skipped", counts[TEST_SKIPPED]);
    putchar('\n');
}

static int check_paths(const struct settings *settings, char **paths)
{
    struct sources sources = {0};
    for (; *paths; paths++)
        sources_add(&sources, *paths);
    struct tally tally = {.report = test_report_open("gridfire check", sources.count, settings->tap,
                                                     settings->junit)};
    for (size_t i = 0; i < sources.count; i++)
        run_and_report(settings, &sources.items[i], &tally);
    print_summary(&tally);
    sources_free(&sources);
    return test_report_close(&tally.report) ? tally.worst_exit_code : EXIT_USAGE;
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
