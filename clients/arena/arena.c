/* gridfire arena: sets a run up, has it played, reports it, and exits. */
#include "clients/arena/internal.h"
#include "clients/arena/playing.h"
#include "clients/common/connection.h"
#include "clients/common/shell_quote.h"
#include "clients/common/subcommands.h"
#include "clients/common/whole_file.h"
#include "clients/os/process.h"
#include "protocol/base/base.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct arena {
    struct arena_options options;
    struct tournament tournament;
    struct arena_run run;
    struct game_log log;
};

static bool is_same_file(const char *one, const char *other)
{
    struct stat a;
    struct stat b;
    return one && other && stat(one, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           file_is_same(&a, &b);
}

/* A file that the shell has opened, as for `--csv /dev/stdout >>all`, must not be replaced. */
static FILE *stream_for(const char *path)
{
    if (!path || is_same_file(path, "/dev/stdout"))
        return stdout;
    return is_same_file(path, "/dev/stderr") ? stderr : NULL;
}

/* The files that this process has made for a run that may yet be refused. A refusal can exit from
 * anywhere, so they are removed on the way out. */
static struct {
    pid_t maker;
    char *paths[3]; /* The log comes first, if it is new. */
    int count;
} new_files;

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0;
}

/* The path may be a link that pointed nowhere, and the link itself is not ours to remove. */
static void note_new_file(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        new_files.paths[new_files.count++] = real;
}

/* Removes those that are still empty, except the first `spared`. */
static void remove_new_files_after(int spared)
{
    while (new_files.count > spared) {
        char *path = new_files.paths[--new_files.count];
        struct stat file;
        if (stat(path, &file) == 0 && file.st_size == 0)
            unlink(path);
        free(path);
    }
}

static void remove_new_files(void)
{
    if (getpid() == new_files.maker)
        remove_new_files_after(0);
}

/* A report that cannot be written is found out before the games, whose results would otherwise be
 * lost. An earlier file is not changed. */
static void check_output(const struct arena_options *options, const char *path, const char *other)
{
    struct stat existing;
    if (!path || (stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode)))
        return;
    bool is_new = is_missing(path);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        err(EXIT_USAGE, "cannot write %s", path);
    close(file);
    if (is_new)
        note_new_file(path);
    if (!stream_for(path) && !whole_file_can_replace(path))
        err(EXIT_USAGE, "cannot write %s, as its folder takes no new file to replace it", path);
    if (is_same_file(path, options->log) || is_same_file(path, options->roster) ||
        is_same_file(path, other))
        errx(EXIT_USAGE, "%s is named for two things; give each its own file", path);
}

static void prepare_bots(struct arena *arena)
{
    const struct arena_options *options = &arena->options;
    char old_log[PATH_MAX + sizeof OLD_LOG_SUFFIX];
    snprintf(old_log, sizeof old_log, "%s" OLD_LOG_SUFFIX, options->log ? options->log : "");
    const char *paths[] = {options->log,    options->log ? old_log : NULL,
                           options->roster, options->csv,
                           options->html,   options->stderr_folder};
    const char *secrets[COUNT_OF(paths) + 1] = {NULL};
    for (size_t i = 0, count = 0; i < COUNT_OF(paths); i++) {
        if (paths[i])
            secrets[count++] = paths[i];
    }
    lineup_prepare(&arena->run.lineup, &arena->tournament,
                   options->again ? NULL : options->stderr_folder, secrets);
}

static void open_files(struct arena *arena)
{
    const struct arena_options *options = &arena->options;
    struct game_log *log = &arena->log;
    new_files.maker = getpid();
    atexit(remove_new_files);
    bool is_log_new = options->log && is_missing(options->log);
    if (options->log && !game_log_open(log, options->log))
        errx(EXIT_USAGE, "cannot use %s as the log: %s", options->log, log->problem);
    if (is_log_new)
        note_new_file(options->log);
    int logs = new_files.count;
    check_output(options, options->csv, NULL);
    check_output(options, options->html, options->csv);
    remove_new_files_after(logs); /* They were only trials, which a killed run must not leave. */
    log->keeps_highlights = options->html != NULL;
}

static void go_on_from_log(struct arena *arena)
{
    const char *path = arena->options.log;
    struct game_log *log = &arena->log;
    struct tournament *tournament = &arena->tournament;
    for (int i = 0; path && i < tournament->bot_count; i++)
        tournament->bots[i].program = bot_fingerprint(&arena->run.lineup.of[i]);
    struct seeds seeds = seeds_plan(tournament);
    bool usable = !path || game_log_resume(log, path, tournament, &seeds);
    seeds_deal(&seeds, tournament);
    if (!usable)
        errx(EXIT_USAGE, "cannot use %s as the log: %s", path, log->problem);
    if (tournament->seeds_known)
        warnx("the log's seeds come from a --seed, and are no secret; to grade, start a new log");
    lineup_clear_old_errors(&arena->run.lineup, tournament);
}

/* To stdout if there is no `path`. Frees `out`. */
static bool deliver(struct buffer *out, const char *path)
{
    FILE *stream = stream_for(path);
    bool written = !out->failed &&
                   (stream ? fwrite(out->bytes, out->length, 1, stream) == 1 && fflush(stream) == 0
                           : whole_file_replace(path, buffer_text(out)));
    if (!written)
        warn("cannot write %s", path ? path : "the report");
    buffer_free(out);
    return written;
}

static bool write_reports(const struct arena *arena, const struct results *results)
{
    const struct arena_options *options = &arena->options;
    struct buffer out = {0};
    if (options->json)
        report_json(&out, results);
    else
        report_text(&out, results, options->stderr_folder);
    bool written = deliver(&out, NULL);
    if (options->csv) {
        report_csv(&out, results);
        written &= deliver(&out, options->csv);
    }
    if (options->html) {
        report_html(&out, results, &arena->log);
        written &= deliver(&out, options->html);
    }
    return written;
}

static int report(const struct arena *arena)
{
    struct results *results = results_of(&arena->tournament);
    int code = EXIT_SUCCESS;
    for (int i = 0; i < arena->tournament.bot_count; i++) {
        if (arena->tournament.bots[i].dropped || results->bots[i].finished == 0)
            code = EXIT_REFUSED;
    }
    if (!write_reports(arena, results))
        code = EXIT_USAGE;
    free(results);
    return code;
}

/* By the signal itself, so that a shell's loop stops too. */
static void die_of(const struct arena *arena, int signal_number)
{
    warnx("interrupted after %d of %d games%s", arena->tournament.settled,
          arena->tournament.fixture_count,
          arena->options.log ? "; the same command goes on from there" : "");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static int play(struct arena *arena)
{
    open_files(arena);
    prepare_bots(arena);
    go_on_from_log(arena);
    int ending = run_tournament(&arena->run, &arena->log);
    if (ending == RUN_BROKEN)
        return EXIT_NO_SERVER;
    new_files.maker = 0; /* A run that gives a report keeps its log, even an empty one. */
    arena->tournament.interrupted = arena->tournament.settled < arena->tournament.fixture_count;
    int code = report(arena);
    if (arena->options.log)
        lineup_tell_of_changes(&arena->run.lineup, &arena->tournament);
    if (ending != RUN_COMPLETE)
        die_of(arena, ending);
    return code;
}

static int play_again(struct arena *arena)
{
    prepare_bots(arena);
    return run_game_again(&arena->run, arena->options.log, arena->options.again);
}

/* As a shell would take them. They are copied before --seed is struck out of them. */
static struct buffer copy_arguments(int argc, char **argv)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-";
    struct buffer arguments = {0};
    for (int i = 1; i < argc; i++) {
        buffer_add(&arguments, " ");
        if (argv[i][0] != '\0' && argv[i][strspn(argv[i], plain)] == '\0')
            buffer_add(&arguments, argv[i]);
        else
            shell_quote(&arguments, argv[i]);
    }
    buffer_append(&arguments, "", 1);
    return arguments;
}

int arena_main(int argc, char **argv)
{
    static struct arena arena;
    process_hide_memory(); /* or a bot could read the seeds in this process's memory */
    json_exit_without_memory();
    struct buffer arguments = copy_arguments(argc, argv);
    arena.options = arena_options_read(argc, argv, &arena.tournament);
    if (arena.options.log && !arena.tournament.duel && !arguments.failed)
        arena.tournament.arguments = arguments.bytes;
    arena.run.tournament = &arena.tournament;
    arena.tournament.room_key = seed_draw();
    tournament_schedule(&arena.tournament);
    setenv(GAME_VARIABLE, tournament_game(&arena.tournament), true);
    int code = EXIT_NO_SERVER;
    if (arena_referee_start(&arena.run.referee, &arena.options.address))
        code = arena.options.again ? play_again(&arena) : play(&arena);
    arena_referee_stop(&arena.run.referee);
    game_log_close(&arena.log);
    lineup_free(&arena.run.lineup);
    buffer_free(&arguments);
    roster_free(&arena.tournament);
    tournament_free(&arena.tournament);
    return code;
}
