#include "clients/arena/launches.h"

#include "clients/arena/built_in.h"
#include "clients/arena/sandbox.h"
#include "clients/common/utf8.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEM_LIMIT = 60 };

struct stem {
    char text[STEM_LIMIT + 1];
};

/* Beyond ASCII, all but what cannot be seen: controls, blanks, and marks that turn text around. */
static bool suits_a_file_name(uint32_t code, bool is_first)
{
    if (code < 0x80)
        return ascii_is_letter((char)code) || ascii_is_digit((char)code) ||
               (!is_first && (code == '.' || code == '-'));
    return !utf8_is_unprintable(code) && code != 0xA0 && code != 0xAD && code != 0x61C &&
           (code < 0x2000 || code > 0x206F) && code != 0x3000 && code != 0xFEFF;
}

/* A name that a shell takes as it is. */
static struct stem stem_of(const char *label)
{
    struct stem stem = {{0}};
    size_t length = 0;
    for (struct text rest = text_of(label); rest.length > 0;) {
        uint32_t code;
        struct text bytes = utf8_take(&rest, &code);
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
struct stderr_path launches_stderr_path(const struct tournament *tournament, int bot,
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
    struct stderr_path path = launches_stderr_path(tournament, bot, folder);
    int file = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0)
        err(EXIT_USAGE, "cannot write %s", path.text);
    return file;
}

static struct sandbox *make_sandbox(const struct tournament *tournament, int bot,
                                    const char *const *secrets)
{
    const char *commands[BOT_LIMIT];
    for (int i = 0; i < tournament->bot_count; i++)
        commands[i] = tournament->bots[i].command;
    struct sandbox *sandbox = sandbox_plan(commands, tournament->bot_count, bot, secrets);
    if (!sandbox_check(sandbox))
        exit(EXIT_USAGE);
    return sandbox;
}

void launches_prepare(struct launches *launches, const struct tournament *tournament,
                      const char *stderr_folder, const char *const *secrets)
{
    if (stderr_folder && mkdir(stderr_folder, 0777) != 0 && errno != EEXIST)
        err(EXIT_USAGE, "cannot make the folder %s", stderr_folder);
    launches->count = tournament->bot_count;
    for (int i = 0; i < tournament->bot_count; i++) {
        const char *command = tournament->bots[i].command;
        bool is_boxed = tournament->limits.sandbox && !built_in_find(command);
        launches->sandboxes[i] = is_boxed ? make_sandbox(tournament, i, secrets) : NULL;
        launches->of[i] = (struct bot_launch){
            .command = command,
            .sandbox = launches->sandboxes[i],
            .memory_mb = tournament->limits.memory_mb,
            .stderr_file = stderr_folder ? open_errors(tournament, i, stderr_folder) : -1};
    }
}

void launches_clear_old_errors(const struct launches *launches, const struct tournament *tournament)
{
    bool is_resumed[BOT_LIMIT] = {false};
    for (int i = 0; i < tournament->fixture_count; i++) {
        for (int side = 0; side < 2; side++)
            is_resumed[tournament->fixtures[i].sides[side].bot] |= tournament->fixtures[i].logged;
    }
    for (int i = 0; i < launches->count; i++) {
        int file = launches->of[i].stderr_file;
        if (file >= 0 && !is_resumed[i] && ftruncate(file, 0) != 0)
            warn("cannot empty a file of --stderr");
    }
}

void launches_free(struct launches *launches)
{
    for (int i = 0; i < launches->count; i++) {
        sandbox_free(launches->sandboxes[i]);
        if (launches->of[i].stderr_file >= 0)
            close(launches->of[i].stderr_file);
    }
}
