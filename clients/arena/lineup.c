/* How each bot of a run is started: within which limits, and where its standard error goes. */
#include "clients/arena/playing.h"
#include "clients/common/file_stem.h"
#include "clients/common/printable.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A stem that several bots share gets the bot's number, after a '+', which no stem has. */
struct stderr_path lineup_stderr_path(const struct tournament *tournament, int bot,
                                      const char *folder)
{
    struct stem stem = stem_of(tournament->bots[bot].name);
    char number[16] = "";
    for (int other = 0; other < tournament->bot_count; other++) {
        if (other != bot && text_is(text_of(stem.text), stem_of(tournament->bots[other].name).text))
            snprintf(number, sizeof number, "+%d", bot + 1);
    }
    struct stderr_path path;
    snprintf(path.text, sizeof path.text, "%.*s/%s%s.stderr", PATH_MAX, folder, stem.text, number);
    return path;
}

static int open_errors(const struct lineup *lineup, const struct tournament *tournament, int bot,
                       int flags)
{
    struct stderr_path path = {"/dev/null"};
    if (lineup->stderr_folder)
        path = lineup_stderr_path(tournament, bot, lineup->stderr_folder);
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    if (file < 0)
        err(EXIT_USAGE, "cannot write %s", path.text);
    return file;
}

static struct bot_setup setup_of(const struct bot *bot, const struct limits *limits,
                                 bool keeps_evidence)
{
    struct bot_setup setup = {.command = bot->command,
                              .given_folder = bot->folder,
                              .config = bot->config,
                              .limits = {.timeout = limits->timeout,
                                         .start_time = limits->start_time,
                                         .game_time = limits->game_time,
                                         .commands = COMMANDS_PER_GAME,
                                         .memory_mb = limits->memory_mb,
                                         .sandbox = limits->sandbox},
                              .stderr_file = -1,
                              .keeps_errors = keeps_evidence,
                              .fails_alone = bot->fails_alone};
    printable_copy(setup.fault, sizeof setup.fault, text_of(bot->fault ? bot->fault : ""));
    return setup;
}

void lineup_prepare(struct lineup *lineup, const struct tournament *tournament,
                    const char *const *outputs, size_t count)
{
    const char **hidden = calloc(count + 1, sizeof *hidden);
    if (!hidden)
        err(EXIT_USAGE, "cannot hold the bots");
    const char **next = hidden;
    for (size_t i = 0; i < count; i++) {
        if (outputs[i])
            *next++ = outputs[i];
    }
    lineup->count = tournament->bot_count;
    for (int i = 0; i < lineup->count; i++)
        lineup->of[i] = setup_of(&tournament->bots[i], &tournament->limits, lineup->keeps_evidence);
    bot_setups_prepare(lineup->of, lineup->count, hidden);
    free(hidden);
    const char *folder = lineup->stderr_folder;
    if (folder && mkdir(folder, 0777) != 0 && errno != EEXIST)
        err(EXIT_USAGE, "cannot make the folder %s", folder);
    for (int i = 0; folder && i < lineup->count; i++)
        close(open_errors(lineup, tournament, i, O_APPEND));
}

struct bot_setup lineup_open(const struct lineup *lineup, const struct tournament *tournament,
                             int bot)
{
    struct bot_setup setup = lineup->of[bot];
    if (lineup->stderr_folder || lineup->drops_errors)
        setup.stderr_file = open_errors(lineup, tournament, bot, O_APPEND);
    return setup;
}

uint64_t lineup_fingerprint(struct lineup *lineup, int bot)
{
    return lineup->of[bot].fault[0] == '\0' ? bot_fingerprint(&lineup->of[bot]) : 0;
}

void lineup_clear_old_errors(const struct lineup *lineup, const struct tournament *tournament)
{
    bool is_resumed[BOT_LIMIT] = {false};
    for (int i = 0; i < tournament->fixture_count; i++) {
        for (int side = 0; side < 2; side++)
            is_resumed[tournament->fixtures[i].sides[side].bot] |= tournament->fixtures[i].logged;
    }
    for (int i = 0; lineup->stderr_folder && i < lineup->count; i++) {
        if (!is_resumed[i])
            close(open_errors(lineup, tournament, i, O_TRUNC));
    }
}

void lineup_tell_of_changes(struct lineup *lineup, const struct tournament *tournament)
{
    for (int i = 0; i < lineup->count; i++) {
        if (lineup->of[i].fault[0] == '\0' &&
            lineup_fingerprint(lineup, i) != tournament->bots[i].program)
            printable_warn(
                "the folder of %s changed during the run, so the next run with this log will "
                "play its games again%s",
                tournament->bots[i].name,
                lineup->of[i].limits.sandbox ? "" : "; with --sandbox a bot writes to a copy");
    }
}

void lineup_free(struct lineup *lineup)
{
    for (int i = 0; i < lineup->count; i++)
        bot_setup_free(&lineup->of[i]);
}
