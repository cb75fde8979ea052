/* gridfired. It checks the files that it is given and then serves, unless it is asked only to check
 * config files, or to back up or restore its data file. */
#include "protocol/base/base.h"
#include "server/drawing.h"
#include "server/os/os.h"
#include "server/settings.h"
#include "server/store/store.h"

#include <dirent.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static void print_note(void *path, const struct config_note *note)
{
    fprintf(stderr, "%s:%d:%d: %s%s\n", (const char *)path, note->line, note->column,
            note->is_warning ? "warning: " : "", note->sentence);
}

static bool check_config(const char *path, struct config *config)
{
    static struct config_file file;
    const char *problem = config_file_read(&file, path, FOLLOW_LINKS, &(struct spare_fd){0});
    if (problem) {
        fprintf(stderr, "%s: %s\n", path, problem);
        return false;
    }
    struct config_listener listener = {print_note, (void *)path, true};
    return config_parse(config_file_text(&file), config, &listener);
}

static bool check_configs(char **paths, bool draws)
{
    bool all_sound = true;
    for (; *paths; paths++) {
        struct config config;
        bool is_sound = check_config(*paths, &config);
        if (is_sound)
            printf("%s: ok\n", *paths);
        if (is_sound && draws) {
            draw_config(&config);
            fputs(paths[1] ? "\n" : "", stdout);
        }
        all_sound &= is_sound;
        fflush(stdout);
    }
    return all_sound;
}

static bool check_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        warn("--opponents %s", path);
        return false;
    }
    closedir(folder);
    return true;
}

/* A file that the server will use, whether the command line names it or it is a default. The
 * companions of the data file are the files that are kept beside it, such as its -wal. */
struct named_file {
    const char *role;
    const char *name; /* or NULL */
    enum { WRITTEN, WRITTEN_WITH_COMPANIONS, READ, FOLDER_OF_CONFIGS } use;
};

/* Returns one spelling for all the names of a file, even before it exists. A name in a missing
 * folder stays as it is, and fails later when it is opened. */
static struct path real_path(const char *name)
{
    struct path real;
    return path_resolve(name, &real) ? real : path_with(name, "");
}

/* Whether `name` is this file, one of its companions, or a config file in this folder. */
static bool covers(const struct named_file *file, const char *name)
{
    struct path own = real_path(file->name), other = real_path(name);
    const char *suffix = strrchr(other.text, '.');
    if (file->use == WRITTEN_WITH_COMPANIONS)
        return path_is_part_of(other.text, own.text);
    if (file->use == FOLDER_OF_CONFIGS)
        return suffix && strcasecmp(suffix, ".conf") == 0 &&
               path_is_same(path_folder(other.text).text, own.text);
    return path_is_same(other.text, own.text);
}

static bool is_written(const struct named_file *file)
{
    return file->use == WRITTEN || file->use == WRITTEN_WITH_COMPANIONS;
}

static bool check_pair(const struct named_file *a, const struct named_file *b)
{
    if (!a->name || !b->name || !(is_written(a) || is_written(b)) || !covers(b, a->name))
        return true;
    warnx("%s %s needs a file of its own; it is %s %s, or a part of it", a->role, a->name, b->role,
          b->name);
    return false;
}

/* Refuses to use one file for two purposes if either writes to it, which would ruin it for the
 * other. */
static bool check_files_are_apart(const struct settings *settings)
{
    const struct referee_settings *rules = &settings->referee;
    const struct named_file files[] = {
        {"--log", settings->log_path, WRITTEN},
        {"--port-file", settings->net.port_path, WRITTEN},
        {"--unix", settings->net.unix_path, WRITTEN},
        {"--players", rules->players_path, READ},
        {"--tls-cert", settings->net.identity.certificate_path, READ},
        {"--tls-key", settings->net.identity.key_path, READ},
        {"--config", rules->config_path, READ},
        /* check_pair asks only whether the later entry covers the earlier one. So these two, which
         * stand for several files each, must come last. */
        {"the data file", rules->data_path, WRITTEN_WITH_COMPANIONS},
        {"--opponents", rules->opponents_folder, FOLDER_OF_CONFIGS},
    };
    for (size_t a = 0; a < COUNT_OF(files); a++) {
        for (size_t b = a + 1; b < COUNT_OF(files); b++) {
            if (!check_pair(&files[a], &files[b]))
                return false;
        }
    }
    return true;
}

/* A closed terminal or a log rotation must not kill the server, and logging from the background
 * must not stop it. A broken pipe then shows as a failed write. */
static void ignore_stray_signals(void)
{
    static const int numbers[] = {SIGPIPE, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        signal(numbers[i], SIG_IGN);
}

/* Returns the exit code. */
static int serve(const struct settings *settings)
{
    static struct referee referee;
    const struct referee_settings *rules = &settings->referee;
    if (!check_files_are_apart(settings) ||
        (rules->config_path && !check_config(rules->config_path, &(struct config){0})) ||
        (rules->opponents_folder && !check_folder(rules->opponents_folder)) ||
        !log_open(settings->log_path))
        return EXIT_FAILURE;
    memory_keep_what_is_freed();
    ignore_stray_signals();
    bool is_open = referee_open(&referee, rules, clock_now()) && commands_read_players(&referee);
    int exit_code = is_open ? server_run(&referee, &settings->net) : EXIT_FAILURE;
    referee_close(&referee);
    return exit_code;
}

/* Whether a server could load this data file. --restore asks before it replaces anything. */
static bool can_serve(const char *path)
{
    static struct referee referee;
    struct referee_settings settings = {.data_path = path,
                                        .max_games = INT32_MAX,
                                        .archive_limit = NOT_GIVEN,
                                        .unloaded_limit = NOT_GIVEN};
    bool loaded = referee_open(&referee, &settings, clock_now());
    referee_close(&referee);
    return loaded;
}

static int exit_code_of(bool has_succeeded)
{
    return has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const struct settings *settings)
{
    if (settings->files_to_check)
        return exit_code_of(check_configs(settings->files_to_check, settings->draws));
    signal(SIGXFSZ, SIG_IGN); /* A file that grows too large then shows as a failed write. */
    if (settings->backup_to)
        return exit_code_of(store_back_up(settings->referee.data_path, settings->backup_to));
    if (settings->restore_from)
        return exit_code_of(
            store_restore(settings->referee.data_path, settings->restore_from, can_serve));
    return serve(settings);
}

int main(int argc, char **argv)
{
    streams_fill_closed();
    struct settings settings = settings_from_command_line(argc, argv, usual_data_path);
    return run(&settings);
}
