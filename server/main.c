/* gridfired: checks its files, then serves; or backs up, or restores. */
#include "protocol/base/streams.h"
#include "server/os/memory.h"
#include "server/settings.h"
#include "server/store/store.h"
#include "server/usual_data.h"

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

static bool check_config(const char *path)
{
    static struct config_file file;
    const char *problem = config_file_read(&file, path, FOLLOW_LINKS, &(struct spare){0});
    if (problem) {
        fprintf(stderr, "%s: %s\n", path, problem);
        return false;
    }
    struct config config;
    struct config_listener listener = {print_note, (void *)path, true};
    return config_parse(config_file_text(&file), &config, &listener);
}

static bool check_configs(char **paths)
{
    bool all_sound = true;
    for (; *paths; paths++) {
        if (check_config(*paths))
            printf("%s: ok\n", *paths);
        else
            all_sound = false;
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

/* A file that the command line names, or that stands in for an option that was left out. */
struct named_file {
    const char *role;
    const char *name; /* or NULL */
    enum { WRITTEN, WRITTEN_WITH_COMPANIONS, READ, FOLDER_OF_CONFIGS } use;
};

/* One spelling for a file, even before it exists. A name in a missing folder stays as it is, and
 * fails when it is opened. */
static struct path real_path(const char *name)
{
    struct path real;
    return path_resolve(name, &real) ? real : path_with(name, "");
}

static bool takes_in(const struct named_file *file, const char *name)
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
    if (!a->name || !b->name || !(is_written(a) || is_written(b)) || !takes_in(b, a->name))
        return true;
    warnx("%s %s needs a file of its own; it is %s %s, or a part of it", a->role, a->name, b->role,
          b->name);
    return false;
}

/* Writing to a file would ruin it for any other use. */
static bool check_files_are_apart(const struct settings *settings)
{
    const struct referee_settings *rules = &settings->referee;
    const struct named_file files[] = {
        {"--log", settings->log_path, WRITTEN},
        {"--port-file", settings->net.port_path, WRITTEN},
        {"--unix", settings->net.unix_path, WRITTEN},
        {"--players", rules->players_path, READ},
        {"--config", rules->config_path, READ},
        /* Only the later file of a pair is asked for its parts, so these two come last. */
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

/* A closed terminal or a log rotation must not end the games, nor a log line from the background
 * stop them. SIGPIPE then shows as a failed write. */
static void ignore_stray_signals(void)
{
    static const int numbers[] = {SIGPIPE, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        signal(numbers[i], SIG_IGN);
}

static bool serve(const struct settings *settings)
{
    static struct server server;
    const struct referee_settings *rules = &settings->referee;
    if (!check_files_are_apart(settings) ||
        (rules->config_path && !check_config(rules->config_path)) ||
        (rules->opponents_folder && !check_folder(rules->opponents_folder)) ||
        !log_open(settings->log_path))
        return false;
    memory_keep_what_is_freed();
    ignore_stray_signals();
    bool served = referee_open(&server.referee, rules, clock_now()) &&
                  commands_read_players(&server.referee) && server_run(&server, &settings->net);
    referee_close(&server.referee);
    return served;
}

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

static bool run(const struct settings *settings)
{
    if (settings->files_to_check)
        return check_configs(settings->files_to_check);
    signal(SIGXFSZ, SIG_IGN); /* it then shows as a failed write */
    if (settings->backup_to)
        return store_back_up(settings->referee.data_path, settings->backup_to);
    if (settings->restore_from)
        return store_restore(settings->referee.data_path, settings->restore_from, can_serve);
    return serve(settings);
}

int main(int argc, char **argv)
{
    streams_fill_closed();
    struct settings settings = settings_from_command_line(argc, argv, usual_data_path);
    return run(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}
