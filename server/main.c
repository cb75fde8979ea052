/* gridfired: checks its files, then serves; or backs up, or restores. */
#include "protocol/base/streams.h"
#include "server/os/memory.h"
#include "server/settings.h"
#include "server/store/backup.h"
#include "server/store/paths.h"
#include "server/usual_data.h"

#include <dirent.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Which of the server's files has the existing file `name`; or NULL. */
static const char *owner_of(const char *name, const struct referee_settings *rules)
{
    struct path data;
    if (rules->data_path && path_resolve(rules->data_path, &data) &&
        path_is_part_of(name, data.text))
        return rules->data_path;
    if (rules->players_path && path_is_same(name, rules->players_path))
        return rules->players_path;
    if (rules->config_path && path_is_same(name, rules->config_path))
        return rules->config_path;
    return NULL;
}

/* Log lines would ruin any of the files that the server reads. */
static bool check_log_is_apart(const struct settings *settings)
{
    const char *log = settings->log_path;
    const char *owner = log ? owner_of(log, &settings->referee) : NULL;
    if (owner)
        warnx("--log %s needs a file of its own; it is %s, or a part of it", log, owner);
    return !owner;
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
    if ((rules->config_path && !check_config(rules->config_path)) ||
        (rules->opponents_folder && !check_folder(rules->opponents_folder)) ||
        !log_open(settings->log_path) || !check_log_is_apart(settings))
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
                                        .resting_limit = NOT_GIVEN};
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
