/* gridfire arena: sets a run up, has it played, reports it, and exits. */
#include "clients/arena/internal.h"
#include "clients/common/connection.h"
#include "clients/common/shell_quote.h"
#include "clients/common/subcommands.h"
#include "clients/common/whole_file.h"
#include "protocol/base/base.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    if (is_same_file(path, options->settings.log) || is_same_file(path, options->roster) ||
        is_same_file(path, other))
        errx(EXIT_USAGE, "%s is named for two things; give each its own file", path);
}

static void open_files(struct arena *arena)
{
    const struct arena_options *options = &arena->options;
    new_files.maker = getpid();
    atexit(remove_new_files);
    bool is_log_new = options->settings.log && is_missing(options->settings.log);
    arena_open_log(arena);
    if (is_log_new)
        note_new_file(options->settings.log);
    int logs = new_files.count;
    check_output(options, options->csv, NULL);
    check_output(options, options->html, options->csv);
    remove_new_files_after(logs); /* They were only trials, which a killed run must not leave. */
    arena->log.keeps_highlights = options->html != NULL;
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
        report_text(&out, results, options->settings.stderr_folder);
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
    const struct results *results = arena->results;
    int code = EXIT_SUCCESS;
    for (int i = 0; i < arena->tournament.bot_count; i++) {
        if (arena->tournament.bots[i].dropped || results->bots[i].finished == 0)
            code = EXIT_REFUSED;
    }
    if (!write_reports(arena, results))
        code = EXIT_USAGE;
    return code;
}

static int play(struct arena *arena)
{
    open_files(arena);
    arena_prepare_bots(arena);
    int ending = arena_play_games(arena);
    if (ending == RUN_BROKEN)
        return EXIT_NO_SERVER;
    new_files.maker = 0; /* A run that was not refused keeps its log, even an empty one. */
    int code = arena->results ? report(arena) : EXIT_REFUSED;
    arena_conclude(arena, ending);
    return code;
}

static int play_again(struct arena *arena)
{
    arena_prepare_bots(arena);
    return run_game_again(&arena->run, arena->options.settings.log, arena->options.again);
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
    struct arena *arena = arena_new();
    struct buffer arguments = copy_arguments(argc, argv);
    arena->options = arena_options_read(argc, argv, &arena->tournament);
    if (arena->options.settings.log && !arena->tournament.duel && !arguments.failed)
        arena->tournament.arguments = arguments.bytes;
    int code = EXIT_NO_SERVER;
    if (arena_start(arena))
        code = arena->options.again ? play_again(arena) : play(arena);
    arena_free(arena);
    buffer_free(&arguments);
    return code;
}
