#include "clients/common/sheet.h"

#include "clients/common/utf8.h"
#include "clients/common/whole_file.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHEET_LIMIT = 1024 * 1024 };

#define SAVE_AS "save it as \"CSV UTF-8\""

void sheet_refuse(const struct sheet *sheet, const char *format, ...)
{
    char sentence[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    errx(EXIT_USAGE, "%s:%d: %s", sheet->path, sheet->line, sentence);
}

static bool is_comment(struct text line)
{
    return text_take(&line, '#') && (line.length == 0 || strchr(" \t#", line.start[0]));
}

/* Consumes lines up to one that holds anything. Empty at the end. */
static struct text take_row(struct text *rest, int *line_number)
{
    while (rest->length > 0) {
        struct text line = text_take_line(rest);
        ++*line_number;
        if (text_trim(line).length > 0 && !is_comment(text_trim(line)))
            return line;
    }
    return *rest;
}

/* In how many rows the mark stands between cells. One that a blank follows counts for half, as it
 * may as well be the comma of a name or the semicolon of a command. */
static int count_separators(struct text rest, char mark)
{
    int halves = 0;
    int line_number = 0;
    for (struct text row; (row = text_trim(take_row(&rest, &line_number))).length > 0;) {
        int best = 0;
        bool quoted = false;
        for (size_t i = 0; i < row.length && best < 2; i++) {
            quoted ^= row.start[i] == '"';
            if (!quoted && row.start[i] == mark)
                best = mark != '\t' && i + 1 < row.length && row.start[i + 1] == ' ' ? 1 : 2;
        }
        halves += best;
    }
    return halves;
}

/* The likeliest of those that the first row has. */
static char find_separator(struct text rest)
{
    int line_number = 0;
    struct text first = take_row(&(struct text){rest.start, rest.length}, &line_number);
    char separator = ' ';
    int most = 0;
    for (const char *mark = "\t,;"; *mark != '\0'; mark++) {
        int count = count_separators(first, *mark) > 0 ? count_separators(rest, *mark) : 0;
        if (count > most) {
            most = count;
            separator = *mark;
        }
    }
    return separator;
}

void sheet_open(struct sheet *sheet, const char *path)
{
    *sheet = (struct sheet){.path = path};
    if (!whole_file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, SHEET_LIMIT,
                         &sheet->content))
        err(EXIT_USAGE, "cannot read %s", path);
    sheet->rest = buffer_text(&sheet->content);
    if (memchr(sheet->rest.start, '\0', sheet->rest.length))
        errx(EXIT_USAGE, "%s is UTF-16, or a spreadsheet's own format; " SAVE_AS, path);
    sheet->rest = text_without_bom(sheet->rest);
    if (text_starts_with(sheet->rest, "sep=")) /* Excel's hint */
        take_row(&sheet->rest, &sheet->line);
    sheet->separator = find_separator(sheet->rest);
}

/* Spreadsheets leave no-break spaces where text was pasted in. */
static struct text with_plain_blanks(const struct sheet *sheet, struct text row, struct buffer *out)
{
    for (uint32_t code; row.length > 0;) {
        const char *start = row.start;
        struct text bytes = utf8_take(&row, &code);
        if (code == REPLACEMENT_CHARACTER && row.start == start + 1)
            sheet_refuse(sheet, "this line is not UTF-8; " SAVE_AS);
        if (odd_space_length(bytes) > 0)
            bytes = text_of(" ");
        buffer_append(out, bytes.start, bytes.length);
    }
    return buffer_text(out);
}

/* False, with nothing consumed, unless the whole cell is in quotes: `"my bot" --fast` is not. */
static bool take_quoted(const struct sheet *sheet, struct text *row, struct buffer *cell)
{
    struct text rest = *row;
    if (!text_take(&rest, '"'))
        return false;
    for (; !text_take(&rest, '"') || text_peek(rest) == '"'; text_skip(&rest, 1)) {
        if (rest.length == 0)
            sheet_refuse(sheet, "a quote is not closed; a cell cannot hold a line break");
        buffer_append(cell, rest.start, 1);
    }
    while (sheet->separator != ' ' && text_take(&rest, ' '))
        continue;
    bool is_whole = rest.length == 0 || text_take(&rest, sheet->separator);
    if (is_whole)
        *row = rest;
    return is_whole;
}

static char *take_cell(const struct sheet *sheet, struct text *row, int column)
{
    while (text_take(row, ' '))
        continue;
    struct buffer quoted = {0};
    bool is_rest = sheet->separator == ' ' && column > 0;
    struct text cell = !is_rest && take_quoted(sheet, row, &quoted)
                           ? buffer_text(&quoted)
                           : text_take_until(row, is_rest ? '\n' : sheet->separator);
    cell = text_trim(cell);
    char *copy = strndup(cell.start, cell.length);
    if (!copy || quoted.failed)
        err(EXIT_USAGE, "cannot hold %s", sheet->path);
    buffer_free(&quoted);
    return copy;
}

static void forget_row(struct sheet *sheet)
{
    for (int i = 0; i < SHEET_COLUMNS; i++) {
        free(sheet->cells[i]);
        sheet->cells[i] = NULL;
    }
    sheet->count = 0;
}

static void read_cells(struct sheet *sheet, struct text row)
{
    struct buffer plain = {0};
    row = with_plain_blanks(sheet, row, &plain);
    for (int column = 0; row.length > 0 && column < SHEET_COLUMNS; column++) {
        sheet->cells[column] = take_cell(sheet, &row, column);
        if (sheet->cells[column][0] != '\0')
            sheet->count = column + 1;
    }
    buffer_free(&plain);
}

bool sheet_next(struct sheet *sheet)
{
    do {
        forget_row(sheet);
        read_cells(sheet, take_row(&sheet->rest, &sheet->line));
    } while (sheet->count == 0 && sheet->rest.length > 0);
    return sheet->count > 0;
}

int sheet_find_column(const struct sheet *sheet, const char *const *words)
{
    for (; *words; words++) {
        for (int column = 0; column < sheet->count; column++) {
            if (text_is(text_of(sheet->cells[column]), *words))
                return column;
        }
    }
    return -1;
}

void sheet_close(struct sheet *sheet)
{
    forget_row(sheet);
    buffer_free(&sheet->content);
}
