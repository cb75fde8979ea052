#include "clients/common/config_upload.h"

#include "clients/common/printable.h"
#include "clients/common/whole_file.h"
#include "protocol/base/base.h"
#include "protocol/config/config.h"
#include "protocol/wire/framer.h"

#include <err.h>
#include <stdio.h>

#define PREFIX "CONFIG "

enum { FILE_LIMIT = 64 * 1024, TEXT_LIMIT = LINE_LIMIT - (sizeof PREFIX - 1) };

/* One byte more than the limit is read, to notice a file that is too large. */
static struct text read_file(const char *path)
{
    static char bytes[FILE_LIMIT + 1];
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (!file || ferror(file))
        err(EXIT_USAGE, "%s", path);
    fclose(file);
    return (struct text){bytes, length};
}

/* The blanks in front stay, so that the server's columns are the file's. Tabs at the end stay too,
 * since in a grid they stand before empty cells. */
static struct text part_to_send(struct text line)
{
    struct text kept = text_take_until(&line, '#');
    while (kept.length > 0 && kept.start[kept.length - 1] == ' ')
        kept.length--;
    return kept;
}

/* NULL if there is none. gf_config in gridfire.sh has the same rules and words. */
static const char *fault_of(struct text line, bool passes_limit)
{
    struct text sent = part_to_send(line);
    if (memchr(line.start, '\0', line.length))
        return NOT_UTF8_MESSAGE;
    if (passes_limit)
        return "the file passes its limit of 64 KiB here";
    if (has_control_byte(sent))
        return "the line has a control character or byte 255; remove it";
    if (sent.length > TEXT_LIMIT)
        return "the line is too long for a command of 1024 bytes; split it";
    if (text_is(text_trim(sent), "clear"))
        return "'clear' is neither a ship nor a shot; remove it";
    return NULL;
}

static void add_command(struct config_upload *config, struct text text)
{
    buffer_printf(&config->commands, "%s%.*s\n", text.length > 0 ? PREFIX : "CONFIG",
                  (int)text.length, text.start);
    config->command_count++;
    if (config->commands.failed)
        errx(EXIT_USAGE, "%s: out of memory", config->path);
}

static void ignore_note(void *context, const struct config_note *note)
{
    (void)context, (void)note;
}

static const struct game_kind *game_of(struct text file)
{
    struct config config;
    config_parse(file, &config, &(struct config_listener){.hear = ignore_note});
    return config.rules.rules.kind;
}

struct config_upload config_upload_read(const char *path)
{
    struct config_upload config = {.path = path};
    struct text rest = read_file(path);
    bool too_large = rest.length > FILE_LIMIT;
    config.game = game_of(rest);
    rest = text_without_bom(rest);
    add_command(&config, text_of("clear"));
    while (rest.length > 0) {
        struct text line = text_take_line(&rest);
        const char *fault = fault_of(line, too_large && rest.length == 0);
        if (fault) {
            config_upload_free(&config);
            errx(EXIT_USAGE, "%s:%d: %s", path, config.command_count, fault);
        }
        add_command(&config, part_to_send(line));
    }
    return config;
}

void config_upload_report_refusal(const struct config_upload *config, int unanswered,
                                  struct text reply)
{
    char shown[LINE_LIMIT];
    printable_copy(shown, sizeof shown, reply);
    int line = config->command_count - unanswered;
    if (line == 0)
        warnx("%s: the server takes no config files: %s", config->path, shown);
    else
        warnx("%s:%d: the server refused this line: %s", config->path, line, shown);
}

void config_upload_free(struct config_upload *config)
{
    buffer_free(&config->commands);
}
