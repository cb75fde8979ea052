/* gridfired: checks its files, then serves; or backs up, or restores. */
#include "protocol/base/same_file.h"
#include "protocol/base/streams.h"
#include "server/os/memory.h"
#include "server/settings.h"
#include "server/store/backup.h"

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

/* Log lines would ruin any of the files that the server reads. */
static bool check_log_is_apart(const struct settings *settings)
{
    const struct referee_settings *rules = &settings->referee;
    const char *others[] = {rules->data_path, rules->players_path, rules->config_path};
    struct stat log, other;
    if (!settings->log_path || stat(settings->log_path, &log) != 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (others[i] && stat(others[i], &other) == 0 && file_is_same(&log, &other)) {
            warnx("--log %s needs a file of its own; it is also %s", settings->log_path, others[i]);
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
    struct referee_settings settings = {
        .data_path = path, .max_games = INT32_MAX, .archive_limit = LARGEST_ARCHIVE};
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
    struct settings settings = settings_from_command_line(argc, argv);
    return run(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}
