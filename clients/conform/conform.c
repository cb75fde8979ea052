/* gridfire conform: runs the checks that were asked for, and reports on them. */
#include "clients/conform/internal.h"

#include "clients/common/connection.h"
#include "clients/common/json.h"
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: gridfire conform [OPTION...] [-- COMMAND...]\n"
    "Tests a server against the core of the protocol, and gives it a score.\n"
    "COMMAND starts one, which must listen on 127.0.0.1 at $GRIDFIRE_PORT and\n"
    "read its config file at $GRIDFIRE_CONFIG. Without it, a running one is "
    "tested.\n\n" PLAIN_ADDRESS_USAGE KEY_FILE_USAGE
    "  --only LIST   these parts or checks, with commas between them. The core is\n"
    "                lines, robots, placing, firing, scripted and resume. There are\n"
    "                also rooms, rules and repeat, and 'all' is all nine.\n"
    "  --list        list the checks, and run none\n"
    "  --timeout S   how long a reply may take ($GRIDFIRE_TIMEOUT, or 10)\n"
    "  --save DIR    write each failure there, as a transcript for gridfire check\n"
    "  --tap         print TAP\n"
    "  --json        print one JSON object\n"
    "  --junit FILE  also write JUnit XML\n";

enum { NAME_SIZE = 64, BUSY_TRIALS = 3, MOST_SILENCES = 3 };

#define SHORTENING_ONE (700 * MILLISECOND)
#define SHORTENING_ALL (8 * SECOND)

struct run {
    struct subject subject;
    const char *only, *save_folder, *junit_path;
    bool list, tap, json, has_lost_a_file;
    struct test_report report;
    size_t counts[PART_COUNT][TEST_VERDICT_COUNT];
    json_t *results;
    json_t *first_with; /* for each message so far, the first check that had it */
    micros shortening_left;
    int silences;                /* how often in a row the server has not answered after a check */
    char hopeless[MESSAGE_SIZE]; /* why no more checks are tried, or empty */
};

struct check_name {
    char text[NAME_SIZE];
};

static struct check_name name_of(const struct conform_part *part, const struct conform_check *check)
{
    struct check_name name;
    snprintf(name.text, sizeof name.text, "%s/%s", part->name, check->name);
    return name;
}

/* ---- Choosing checks ---- */

static bool is_chosen(struct text only, const struct conform_part *part,
                      const struct conform_check *check)
{
    while (only.length > 0) {
        struct text word = text_trim(text_take_until(&only, ','));
        if (text_is(word, "all") || (text_is(word, "core") && part->is_core) ||
            text_is(word, part->name) || text_is(word, name_of(part, check).text))
            return true;
    }
    return false;
}

static size_t count_chosen(struct text only)
{
    size_t count = 0;
    for (const struct conform_part *part = conform_parts; part < conform_parts + PART_COUNT; part++)
        for (const struct conform_check *check = part->checks; check->name; check++)
            count += is_chosen(only, part, check);
    return count;
}

static void refuse_unknown_choices(const char *only)
{
    struct text rest = text_of(only);
    do {
        struct text word = text_take_until(&rest, ',');
        if (count_chosen(word) == 0)
            errx(EXIT_USAGE, "'%s' is no part or check; --only all --list lists them",
                 text_quote(word).text);
    } while (rest.length > 0);
}

static void read_options(struct run *run, int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            KEY_FILE_OPTION,
                                            {"only", required_argument, NULL, 'o'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"timeout", required_argument, NULL, 't'},
                                            {"save", required_argument, NULL, 's'},
                                            {"tap", no_argument, NULL, 'T'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"junit", required_argument, NULL, 'J'},
                                            {0}};
    struct subject *subject = &run->subject;
    const char *key_file = NULL;
    for (int option; (option = next_option(argc, argv, options, usage, &subject->address)) != -1;) {
        if (option == 't')
            subject->timeout =
                (micros)flag_number("--timeout", optarg, 1, LONGEST_TIMEOUT_SECONDS) * SECOND;
        key_file = option == 'K' ? optarg : key_file;
        run->only = option == 'o' ? optarg : run->only;
        run->save_folder = option == 's' ? optarg : run->save_folder;
        run->junit_path = option == 'J' ? optarg : run->junit_path;
        run->list |= option == 'l';
        run->tap |= option == 'T';
        run->json |= option == 'j';
    }
    if (optind < argc && strcmp(argv[optind - 1], "--") != 0)
        errx(EXIT_USAGE, "put -- before the command that starts the server");
    subject->command = optind < argc ? argv + optind : NULL;
    if (subject->command && address_is_given(&subject->address))
        errx(EXIT_USAGE, "give a command or an address, but not both");
    if (!subject->command && !run->list)
        address_complete(&subject->address);
    if (subject->address.has_tls)
        errx(EXIT_USAGE, "conform tests how a server handles plain TCP, and does not speak TLS; "
                         "run it on the server's machine, with no TLS option or variable");
    if (run->tap && run->json)
        errx(EXIT_USAGE, "give --tap or --json, but not both");
    refuse_unknown_choices(run->only);
    subject->credentials = credentials_find(key_file);
    /* $GRIDFIRE_KEY is for the user's usual server, and not for a program that is under test. */
    if (subject->command && !key_file)
        subject->credentials.key[0] = '\0';
}

/* ---- Running one check ---- */

static bool restart(struct run *run, struct buffer *why)
{
    subject_stop(&run->subject);
    if (subject_start(&run->subject, why))
        return true;
    strcpy(run->hopeless, "not tried, as the server could not be started again");
    return false;
}

static void play(struct run *run, struct trial *trial, const char *script, bool minds_form)
{
    for (int tries = 1;; tries++) {
        trial_open(trial, &run->subject, minds_form);
        script_play(trial, script);
        trial_finish(trial);
        bool is_busy = trial->was_busy && trial->verdict == TEST_ERRED;
        if (!is_busy || tries == BUSY_TRIALS || run->subject.stays_busy) {
            run->subject.stays_busy = is_busy;
            return;
        }
        trial_free(trial);
        /* A server of our own can only be full of the games of earlier checks. */
        struct buffer why = {0};
        if (run->subject.command)
            restart(run, &why);
        else
            subject_wait(&run->subject, -1, 0, clock_now() + 100 * MILLISECOND);
        buffer_free(&why);
    }
}

/* Any reply at all shows that it is alive. */
static bool answers(struct subject *subject)
{
    struct trial probe;
    trial_open(&probe, subject, false);
    script_play(&probe, "STATUS");
    trial_finish(&probe);
    bool has_reply = probe.was_busy ||
                     (probe.exchanges.length > 0 &&
                      ITEMS(struct exchange, probe.exchanges)->got.length > 0 && !probe.has_hung);
    subject->hangs += probe.has_hung;
    trial_free(&probe);
    return has_reply;
}

/* Leaves the server fit for the next check, if it can. Returns whether it was so already. */
static bool revive(struct run *run, struct trial *trial)
{
    struct subject *subject = &run->subject;
    subject->hangs += trial->has_hung;
    bool is_silent = trial->verdict == TEST_FAILED && !answers(subject);
    if (is_silent && subject->command)
        subject_wait(subject, -1, 0, clock_now() + 50 * MILLISECOND); /* It may be dying. */
    bool has_died = subject->command && subject_has_died(subject, &trial->aftermath);
    if (has_died)
        trial_end(trial, TEST_FAILED, "the server stopped");
    struct buffer why = {0};
    if (subject->command && (has_died || is_silent || trial->has_hung)) {
        if (restart(run, &why) && is_silent)
            run->silences = answers(subject) ? 0 : run->silences + 1;
    } else
        run->silences = is_silent ? run->silences + 1 : 0;
    if (run->silences == MOST_SILENCES)
        strcpy(run->hopeless, "not tried, as the server answers nothing");
    buffer_append(&trial->aftermath, buffer_text(&why).start, why.length);
    buffer_free(&why);
    return !has_died && !is_silent && !trial->has_hung;
}

static void run_check(struct run *run, const struct conform_check *check, struct trial *trial)
{
    play(run, trial, check->script, check->section == 2);
    bool is_fit = revive(run, trial);
    if (trial->verdict != TEST_FAILED)
        return;
    if (trial->is_of_form)
        buffer_printf(&run->subject.known_forms, "%s\n", trial->message);
    if (check->section == 1 && strchr(check->script, '+'))
        run->subject.dislikes_batches = true;
    if (!is_fit || trial->is_statistical)
        return;
    micros start = clock_now();
    trial->minds_form |= trial->is_of_form;
    evidence_shorten(trial, start + earlier(SHORTENING_ONE, run->shortening_left));
    run->shortening_left -= clock_now() - start;
    run->subject.greets_with_a_reply |= trial->got_unasked && strcmp(check->name, "greeting") == 0;
    revive(run, trial);
}

/* ---- Reporting ---- */

static const char *const verdict_names[] = {"passed", "failed", "erred", "skipped"};

static void print_result(struct run *run, const char *name, const struct trial *trial,
                         struct text detail)
{
    static const char *const marks[] = {"", "FAIL", "ERROR", "SKIP"};
    const char *first = json_string_value(json_object_get(run->first_with, trial->message));
    if (first || trial->verdict != TEST_FAILED) {
        printf("%s %s: %s", marks[trial->verdict], name, trial->message);
        if (first)
            printf(" (see %s)", first);
        putchar('\n');
        return;
    }
    json_object_set_new(run->first_with, trial->message, json_string(name));
    printf("FAIL %s\n", name);
    while (detail.length > 0) {
        struct text line = text_take_until(&detail, '\n');
        printf("    %.*s\n", (int)line.length, line.start);
    }
    putchar('\n');
}

static void report(struct run *run, const struct conform_part *part,
                   const struct conform_check *check, const struct trial *trial, micros duration)
{
    struct check_name name = name_of(part, check);
    struct buffer detail = {0};
    if (trial->verdict == TEST_FAILED) {
        if (check->section > 0)
            buffer_printf(&detail, "section %d: ", check->section);
        buffer_printf(&detail, "%s\nfault:    %s\n", check->sentence, trial->message);
        evidence_describe(trial, &detail);
        if (run->save_folder && !evidence_save(trial, run->save_folder, name.text, check->sentence))
            run->has_lost_a_file = true;
    }
    run->counts[part - conform_parts][trial->verdict]++;
    test_report_add(&run->report,
                    &(struct test_result){part->name, name.text, duration, trial->verdict,
                                          text_of(trial->message), buffer_text(&detail)});
    json_array_append_new(
        run->results,
        json_pack("{ss ss so ss ss so so}", "name", name.text, "part", part->name, "section",
                  check->section > 0 ? json_integer(check->section) : json_null(), "rule",
                  check->sentence, "result", verdict_names[trial->verdict], "message",
                  json_of_text(text_of(trial->message)), "detail",
                  json_of_text(buffer_text(&detail))));
    if (!run->tap && !run->json && trial->verdict != TEST_PASSED)
        print_result(run, name.text, trial, buffer_text(&detail));
    fflush(stdout);
    buffer_free(&detail);
}

/* Prints a line of the score, unless JSON is wanted, and returns the same as JSON. The percent is
 * rounded down, so that 100 means all. */
static json_t *score(const struct run *run, const char *name, const size_t *counts)
{
    size_t tried = counts[TEST_PASSED] + counts[TEST_FAILED] + counts[TEST_ERRED];
    size_t percent = tried > 0 ? 100 * counts[TEST_PASSED] / tried : 0;
    if (!run->json) {
        printf("%s%-9s %3zu of %3zu", run->tap ? "# " : "", name, counts[TEST_PASSED], tried);
        if (tried > 0)
            printf("  %3zu%%", percent);
        if (counts[TEST_SKIPPED] > 0)
            printf("  (%zu skipped)", counts[TEST_SKIPPED]);
        putchar('\n');
    }
    json_t *object = json_object();
    for (int verdict = 0; verdict < TEST_VERDICT_COUNT; verdict++)
        json_object_set_new(object, verdict_names[verdict],
                            json_integer((json_int_t)counts[verdict]));
    json_object_set_new(object, "percent",
                        tried > 0 ? json_integer((json_int_t)percent) : json_null());
    return object;
}

static void print_scores(const struct run *run)
{
    static const size_t none[TEST_VERDICT_COUNT];
    json_t *parts = json_object();
    for (int i = 0; i < PART_COUNT; i++)
        if (memcmp(run->counts[i], none, sizeof none) != 0)
            json_object_set_new(parts, conform_parts[i].name,
                                score(run, conform_parts[i].name, run->counts[i]));
    json_t *all = score(run, "total", run->report.counts);
    json_object_set_new(all, "parts", parts);
    json_object_set(all, "checks", run->results);
    struct buffer line = {0};
    json_add_line(&line, all);
    if (run->json)
        fwrite(line.bytes, 1, line.length, stdout);
    buffer_free(&line);
}

/* ---- The run ---- */

/* Says why the server cannot be tested in this part, or returns NULL. */
static const char *what_it_lacks(struct run *run, const struct conform_part *part)
{
    if (!part->probe || (part->is_core && run->subject.command) || run->hopeless[0] != '\0')
        return NULL;
    struct trial probe;
    play(run, &probe, part->probe, false);
    bool lacks = probe.verdict == TEST_FAILED && revive(run, &probe);
    trial_free(&probe);
    if (!lacks)
        return NULL;
    return part->is_core ? "the server has no CONFIG command, so start it with -- COMMAND"
                         : "the server does not have this extension";
}

static void run_part(struct run *run, const struct conform_part *part)
{
    const char *lack = NULL;
    for (size_t i = 0, done = 0; part->checks[i].name; i++) {
        const struct conform_check *check = &part->checks[i];
        if (!is_chosen(text_of(run->only), part, check))
            continue;
        if (run->list) {
            printf("%-32s %c  %s\n", name_of(part, check).text,
                   check->section > 0 ? '0' + check->section : '-', check->sentence);
            continue;
        }
        lack = done++ == 0 ? what_it_lacks(run, part) : lack;
        micros start = clock_now();
        struct trial trial = {.subject = &run->subject};
        if (lack)
            trial_end(&trial, TEST_SKIPPED, "%s", lack);
        else if (run->hopeless[0] != '\0')
            trial_end(&trial, TEST_ERRED, "%s", run->hopeless);
        else
            run_check(run, check, &trial);
        report(run, part, check, &trial, clock_now() - start);
        trial_free(&trial);
    }
}

/* Returns false, with a message, if there is no server that can be tested. */
static bool reach_server(struct run *run)
{
    struct subject *subject = &run->subject;
    struct buffer why = {0};

    if (subject->command)
        subject_start(subject, &why);
    else {
        struct trial probe;
        play(run, &probe, "NEW robots", false);
        if (text_starts_with(text_of(probe.message), "cannot connect"))
            buffer_printf(&why, "%s; start the server, or give its command after --\n",
                          probe.message);
        else if (probe.verdict == TEST_ERRED)
            buffer_printf(&why, "%s\n", probe.message);
        subject->hangs += probe.has_hung;
        trial_free(&probe);
    }
    bool is_reached = why.length == 0;
    if (!is_reached)
        warnx("%.*s", (int)why.length - 1, why.bytes);
    buffer_free(&why);
    return is_reached;
}

int conform_main(int argc, char **argv)
{
    struct run run = {.only = "core", .shortening_left = SHORTENING_ALL};
    run.subject.timeout = reply_milliseconds() * MILLISECOND;
    read_options(&run, argc, argv);
    if (run.list) {
        for (int i = 0; i < PART_COUNT; i++)
            run_part(&run, &conform_parts[i]);
        return EXIT_SUCCESS;
    }
    if (run.save_folder && mkdir(run.save_folder, 0777) != 0 && errno != EEXIST)
        err(EXIT_USAGE, "cannot make %s", run.save_folder);
    json_exit_without_memory();
    signal(SIGPIPE, SIG_IGN);
    stop_signal_catch();
    run.report = test_report_open("gridfire conform", count_chosen(text_of(run.only)), run.tap,
                                  run.junit_path);
    run.results = json_array();
    run.first_with = json_object();
    bool is_reached = reach_server(&run);
    for (int i = 0; i < PART_COUNT && is_reached; i++)
        run_part(&run, &conform_parts[i]);
    subject_close(&run.subject);
    if (is_reached)
        print_scores(&run);
    else
        test_report_add(&run.report,
                        &(struct test_result){"server", "server", 0, TEST_ERRED,
                                              .message = text_of("it cannot be tested")});
    json_decref(run.results);
    json_decref(run.first_with);
    size_t faults = run.report.counts[TEST_FAILED] + run.report.counts[TEST_ERRED];
    bool is_written = test_report_close(&run.report) && !run.has_lost_a_file;
    stop_signal_obey();
    if (!is_reached || !is_written)
        return EXIT_NO_SERVER;
    return faults > 0 ? EXIT_REFUSED : EXIT_SUCCESS;
}
