/* A config file as a bot: reading it, and whether it can play. built_in.c plays it. */
#include "clients/common/printable.h"
#include "clients/common/whole_file.h"
#include "clients/host/host.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SUFFIX ".conf"

/* A line such as `./bot my.conf` has a blank, and is no file's name. */
static bool names_config(const char *command, const char *path)
{
    size_t length = strlen(command);
    return length >= strlen(SUFFIX) && strcmp(command + length - strlen(SUFFIX), SUFFIX) == 0 &&
           (!strpbrk(command, " \t<") || access(path, F_OK) == 0);
}

static bool PRINTF_LIKE(2, 3) note_fault(struct config_bot *bot, const char *format, ...)
{
    char fault[FAILURE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    printable_copy(bot->fault, sizeof bot->fault, text_of(fault));
    return false;
}

static void hear_fault(void *context, const struct config_note *note)
{
    struct config_bot *bot = context;
    note_fault(bot, "%s:%d:%d: %s", bot->path, note->line, note->column, note->sentence);
}

/* The referee refuses a player's second shot at a cell, so the list keeps only the first. */
static void drop_repeats(struct config_bot *bot)
{
    struct shot_list *list = &bot->config.shots;
    bool is_listed[SQUARE_LIMIT] = {false};
    uint16_t kept = 0;
    for (int i = 0; i < list->count; i++) {
        uint16_t square = list->squares[i];
        if (!is_listed[square])
            list->squares[kept++] = square;
        else if (bot->repeats++ == 0)
            bot->first_repeat = square;
        is_listed[square] = true;
    }
    list->count = kept;
}

struct config_bot *config_bot_read(const char *command, const char *folder)
{
    char path[PATH_MAX];
    bool is_in_folder = folder && command[0] != '/';
    snprintf(path, sizeof path, "%s%s%s", is_in_folder ? folder : "", is_in_folder ? "/" : "",
             command);
    if (!names_config(command, path))
        return NULL;
    struct config_bot *bot = calloc(1, sizeof *bot);
    if (!bot)
        err(EXIT_USAGE, "cannot hold the bots");
    memcpy(bot->path, path, sizeof bot->path);
    struct config *config = &bot->config;
    struct config_listener listener = {.hear = hear_fault, .context = bot};
    if (!whole_file_read(bot->path, CONFIG_SIZE_LIMIT, &bot->text))
        note_fault(bot, "cannot read %s: %s", bot->path, strerror(errno));
    else if (config_parse(buffer_text(&bot->text), config, &listener))
        drop_repeats(bot);
    if (config->rules.rules.kind == &robots_kind)
        note_fault(bot,
                   "%s is for Robot World, where a file moves the robots and fires no shot, so it "
                   "is no player",
                   bot->path);
    bot->script =
        (struct script){config->shots.squares, config->shots.count, config->on_hit, config->then};
    return bot;
}

bool config_bot_has_rules(const struct config_bot *bot)
{
    return bot && bot->fault[0] == '\0' && bot->config.rules.spelling.keys != 0;
}

bool config_bot_check(struct config_bot *bot, const struct rules *rules, bool places)
{
    const struct config *config = &bot->config;
    struct refusal why;
    if (bot->fault[0] != '\0')
        return false;
    if (rules->kind != &battleship_kind)
        return note_fault(bot, "%s plays only Battleship", bot->path);
    if (places && !config->style &&
        !config_check_fit(&config->rules.rules, &config->fleet, NULL, 0, rules, &why))
        return note_fault(bot, "%s does not fit these rules: %s", bot->path, why.sentence);
    for (int i = 0; i < config->shots.count; i++) {
        if (!rules_have(rules, square_location(config->shots.squares[i])))
            return note_fault(bot, "%s does not fit these rules: its shot at %s is off the board",
                              bot->path, square_name(config->shots.squares[i]).text);
    }
    return true;
}

void config_bot_warn(const struct config_bot *bot, const struct rules *rules)
{
    if (bot->repeats > 0)
        printable_warn("%s lists %s more than once; here it passes over each repeat, which as a "
                       "server's opponent costs it a shot",
                       bot->path, square_name(bot->first_repeat).text);
    if (!bot->script.then && bot->script.shot_count < rules_squares(rules))
        printable_warn("%s lists %d of the %d cells, and gives up a game in which they run out; "
                       "with the line 'then hunter' it would go on",
                       bot->path, bot->script.shot_count, rules_squares(rules));
}

void config_bot_free(struct config_bot *bot)
{
    if (bot)
        buffer_free(&bot->text);
    free(bot);
}
