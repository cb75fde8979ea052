/* How each bot of a run is started: within which limits, and where its standard error goes. */
#include "clients/arena/playing.h"
#include "clients/common/printable.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { STEM_LIMIT = 60 };

struct stem {
    char text[STEM_LIMIT + 1];
};

/* Beyond ASCII, all but what cannot be seen. What is not printable has become a '?' by now. */
static bool suits_a_file_name(int32_t code, bool is_first)
{
    if (code < 0x80)
        return ascii_is_letter((char)code) || ascii_is_digit((char)code) ||
               (!is_first && (code == '.' || code == '-'));
    return code != 0xA0 && code != 0xAD && code != 0x61C && (code < 0x2000 || code > 0x206F) &&
           code != 0x3000 && code != 0xFEFF;
}

/* A name that a shell takes as it is. */
static struct stem stem_of(const char *label)
{
    struct stem stem = {{0}};
    size_t length = 0;
    for (struct text rest = text_of(label); rest.length > 0;) {
        int32_t code;
        struct text bytes = printable_take(&rest, &code);
        if (!suits_a_file_name(code, length == 0))
            bytes = text_of(length > 0 && stem.text[length - 1] != '_' ? "_" : "");
        if (length + bytes.length > STEM_LIMIT)
            break;
        memcpy(stem.text + length, bytes.start, bytes.length);
        length += bytes.length;
    }
    return length > 0 ? stem : (struct stem){"bot"};
}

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

static int open_errors(const struct tournament *tournament, int bot, const char *folder)
{
    struct stderr_path path = lineup_stderr_path(tournament, bot, folder);
    int file = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0)
        err(EXIT_USAGE, "cannot write %s", path.text);
    return file;
}

void lineup_prepare(struct lineup *lineup, const struct tournament *tournament,
                    const char *stderr_folder, const char *const *outputs)
{
    const struct limits *limits = &tournament->limits;
    lineup->count = tournament->bot_count;
    for (int i = 0; i < lineup->count; i++)
        lineup->of[i] = (struct bot_setup){.command = tournament->bots[i].command,
                                           .given_folder = tournament->bots[i].folder,
                                           .config = tournament->bots[i].config,
                                           .limits = {.timeout = limits->timeout,
                                                      .start_time = limits->start_time,
                                                      .game_time = limits->game_time,
                                                      .commands = COMMANDS_PER_GAME,
                                                      .memory_mb = limits->memory_mb,
                                                      .sandbox = limits->sandbox},
                                           .stderr_file = -1};
    bot_setups_prepare(lineup->of, lineup->count, outputs);
    if (stderr_folder && mkdir(stderr_folder, 0777) != 0 && errno != EEXIST)
        err(EXIT_USAGE, "cannot make the folder %s", stderr_folder);
    for (int i = 0; stderr_folder && i < lineup->count; i++)
        lineup->of[i].stderr_file = open_errors(tournament, i, stderr_folder);
}

void lineup_clear_old_errors(const struct lineup *lineup, const struct tournament *tournament)
{
    bool is_resumed[BOT_LIMIT] = {false};
    for (int i = 0; i < tournament->fixture_count; i++) {
        for (int side = 0; side < 2; side++)
            is_resumed[tournament->fixtures[i].sides[side].bot] |= tournament->fixtures[i].logged;
    }
    for (int i = 0; i < lineup->count; i++) {
        int file = lineup->of[i].stderr_file;
        if (file >= 0 && !is_resumed[i] && ftruncate(file, 0) != 0)
            warn("cannot empty a file of --stderr");
    }
}

void lineup_tell_of_changes(struct lineup *lineup, const struct tournament *tournament)
{
    for (int i = 0; i < lineup->count; i++) {
        if (bot_fingerprint(&lineup->of[i]) != tournament->bots[i].program)
            printable_warn(
                "the folder of %s changed during the run, so the next run with this log will "
                "play its games again%s",
                tournament->bots[i].name,
                lineup->of[i].limits.sandbox ? "" : "; with --sandbox a bot writes to a copy");
    }
}

void lineup_free(struct lineup *lineup)
{
    for (int i = 0; i < lineup->count; i++) {
        bot_setup_free(&lineup->of[i]);
        if (lineup->of[i].stderr_file >= 0)
            close(lineup->of[i].stderr_file);
    }
}
