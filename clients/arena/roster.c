/* Who takes part: the bots on the command line, and those of --roster. */
#include "clients/arena/internal.h"

#include "clients/common/name_column.h"
#include "clients/host/host.h"
#include "protocol/base/base.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <stdlib.h>

#define NO_BOT "'%s' is no bot; the built-in ones are @random, @hunter, @expert and @adaptive"

struct columns {
    int label;
    int command;
    int folder;     /* This is -1 if there is none. */
    bool are_named; /* by a heading, so there may be others */
};

static bool is_bot(const char *command)
{
    return command[0] != '\0' && (command[0] != '@' || built_in_find(command));
}

static char *copy_if_given(const char *string)
{
    char *copy = string ? strdup(string) : NULL;
    if (string && !copy)
        err(EXIT_USAGE, "cannot hold the bots");
    return copy;
}

static void add_bot(struct tournament *tournament, const char *name, const char *command)
{
    if (tournament->bot_count == BOT_LIMIT)
        errx(EXIT_USAGE, "the arena takes %d bots at most", BOT_LIMIT);
    struct bot *bot = &tournament->bots[tournament->bot_count++];
    bot->name = copy_if_given(name);
    bot->command = copy_if_given(command);
}

void roster_add_entry(struct tournament *tournament, const struct arena_entry *entry)
{
    if (!entry->fault && !is_bot(entry->command))
        errx(EXIT_USAGE, NO_BOT, text_quote(text_of(entry->command)).text);
    /* A bot with a fault is never run, and a built-in one brings no folder into the sandbox. */
    add_bot(tournament, entry->label, entry->fault ? "@random" : entry->command);
    struct bot *bot = &tournament->bots[tournament->bot_count - 1];
    bot->fails_alone = true;
    bot->fault = copy_if_given(entry->fault);
    if (entry->fault)
        return;
    bot->folder = copy_if_given(entry->folder);
    bot->config = config_bot_read(bot->command, bot->folder);
}

void roster_add_command(struct tournament *tournament, const char *command)
{
    struct rule_options rules;
    struct refusal why;
    if (strchr(command, '=') &&
        rule_options_parse(&rules, tournament->robots ? &robots_kind : &battleship_kind,
                           text_of(command), &why))
        errx(EXIT_USAGE, "'%s' is a rule, not a bot; put all of --rules in one pair of quotes",
             text_quote(text_of(command)).text);
    if (!is_bot(command))
        errx(EXIT_USAGE, NO_BOT, text_quote(text_of(command)).text);
    add_bot(tournament, command, command);
    tournament->bots[tournament->bot_count - 1].config = config_bot_read(command, NULL);
}

static int column_headed(const struct sheet *row, const char *heading)
{
    return sheet_find_column(row, (const char *[]){heading, NULL});
}

/* Beside the commands and the folders, a single column can only be that of the labels. */
static int label_column(const struct sheet *headings, struct columns columns)
{
    int label = column_headed(headings, "label");
    if (label >= 0)
        return label;
    if (headings->count != (columns.folder < 0 ? 2 : 3))
        return name_column_find(headings, columns.command);
    for (label = 0; label == columns.command || label == columns.folder;)
        label++;
    return label;
}

/* Reads the first row, or with `heading` as far as the row that has it. */
static struct columns read_columns(struct sheet *sheet, const char *heading)
{
    struct columns columns = {.are_named = true};
    if (heading)
        columns.label = name_column_seek(sheet, heading);
    else
        sheet_next(sheet);
    columns.command = sheet_find_column(sheet, (const char *[]){"command", "cmd", NULL});
    bool has_headings = heading != NULL;
    for (int i = 0; i < sheet->count; i++)
        has_headings |= name_column_is_usual(sheet->cells[i]);
    if (columns.command < 0 && has_headings)
        columns.command =
            sheet_find_column(sheet, (const char *[]){"program", "path", "bot", NULL});
    if (columns.command < 0 && has_headings && (heading || sheet->count > 2))
        sheet_refuse(sheet,
                     "no column is headed \"command\"; add one that says how to run each bot, "
                     "or give gridfire grade the folder of submissions");
    if (columns.command < 0)
        return (struct columns){0, 1, -1, false};
    columns.folder = column_headed(sheet, "folder");
    if (!heading)
        columns.label = label_column(sheet, columns);
    return columns;
}

static void add_folder(struct bot *bot, const struct sheet *row, const char *folder)
{
    struct stat file;
    if (folder[0] == '\0')
        return;
    if (stat(folder, &file) != 0 || !S_ISDIR(file.st_mode))
        sheet_refuse(row, "'%s' is no folder", text_quote(text_of(folder)).text);
    bot->folder = copy_if_given(folder);
}

static void add_row(struct tournament *tournament, const struct sheet *row, struct columns columns,
                    bool is_first)
{
    const char *label = columns.label < row->count ? row->cells[columns.label] : "";
    const char *command = columns.command < row->count ? row->cells[columns.command] : "";
    if (label[0] == '\0' || command[0] == '\0')
        sheet_refuse(row, "this line has no %s; write a label and a command, as in ann,./bot%s",
                     label[0] == '\0' ? "label" : "command",
                     is_first ? "; if it is a title row, remove it" : "");
    if (row->count > 2 && !columns.are_named)
        sheet_refuse(row,
                     "this line has %d cells; put a cell that holds '%c' in double quotes, or "
                     "head the two columns that matter \"label\" and \"command\"",
                     row->count, row->separator);
    if (!is_bot(command))
        sheet_refuse(row, NO_BOT, text_quote(text_of(command)).text);
    for (int i = 0; i < tournament->bot_count; i++) {
        if (text_is(text_of(label), tournament->bots[i].name))
            sheet_refuse(row, "the label '%s' is used twice", text_quote(text_of(label)).text);
    }
    add_bot(tournament, label, command);
    struct bot *bot = &tournament->bots[tournament->bot_count - 1];
    bot->fails_alone = true;
    if (columns.folder >= 0 && columns.folder < row->count)
        add_folder(bot, row, row->cells[columns.folder]);
    bot->config = config_bot_read(command, bot->folder);
}

void roster_add_file(struct tournament *tournament, const char *path, const char *heading)
{
    struct sheet sheet;
    sheet_open(&sheet, path);
    struct columns columns = read_columns(&sheet, heading);
    int bots_before = tournament->bot_count;
    if (!columns.are_named && sheet.count > 0)
        add_row(tournament, &sheet, columns, true);
    while (columns.are_named ? name_column_next(&sheet, columns.label) : sheet_next(&sheet))
        add_row(tournament, &sheet, columns, false);
    if (tournament->bot_count == bots_before)
        errx(EXIT_USAGE, "%s lists no bot; write a label and a command on each line", path);
    sheet_close(&sheet);
}

void roster_free(struct tournament *tournament)
{
    for (int i = 0; i < tournament->bot_count; i++) {
        free(tournament->bots[i].name);
        free(tournament->bots[i].command);
        free(tournament->bots[i].folder);
        free(tournament->bots[i].fault);
        config_bot_free(tournament->bots[i].config);
    }
}
