#include "clients/common/sheet.h"

#include "clients/common/whole_file.h"

#include <csv.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { SHEET_LIMIT = 1024 * 1024 };

#define SEPARATOR_HINT "sep="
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

/* Whether the row has the mark outside quotes. With `is_tight`, no blank may follow the mark. */
static bool has_mark(struct text row, char mark, bool is_tight)
{
    for (bool quoted = false; row.length > 0;) {
        char next = text_peek(row);
        text_skip(&row, 1);
        quoted ^= next == '"';
        if (!quoted && next == mark && !(is_tight && text_peek(row) == ' '))
            return true;
    }
    return false;
}

/* A wrong guess would hand half of a name to a shell, so a row that leaves a doubt is refused. */
static char separator_of_first_row(struct sheet ahead)
{
    struct text row = text_trim(take_row(&ahead.rest, &ahead.line));
    if (has_mark(row, '\t', false))
        return '\t';
    bool comma = has_mark(row, ',', false);
    bool semicolon = has_mark(row, ';', false);
    if (!comma || !semicolon)
        return comma ? ',' : semicolon ? ';' : ' ';
    comma = has_mark(row, ',', true);
    if (comma == has_mark(row, ';', true))
        sheet_refuse(&ahead, "this line has both ',' and ';'; say which one parts the cells, with "
                             "a first line that is sep=, or sep=;");
    return comma ? ',' : ';';
}

/* Consumes the line by which Excel names a separator. A spreadsheet that did not understand that
 * line may have saved empty cells after it. */
static char take_named_separator(struct sheet *sheet)
{
    struct text line = take_row(&sheet->rest, &sheet->line);
    text_skip(&line, strlen(SEPARATOR_HINT));
    if (line.length == 0 || !strchr(",;\t|", text_peek(line)))
        sheet_refuse(sheet, "sep= must be followed by a comma, a semicolon, a tab or '|'");
    return text_peek(line);
}

void sheet_open(struct sheet *sheet, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *sheet = (struct sheet){.path = is_stdin ? "stdin" : path};
    if (!whole_file_read(is_stdin ? "/dev/stdin" : path, SHEET_LIMIT, &sheet->content))
        err(EXIT_USAGE, "cannot read %s", sheet->path);
    sheet->rest = buffer_text(&sheet->content);
    if (memchr(sheet->rest.start, '\0', sheet->rest.length))
        errx(EXIT_USAGE, "%s is UTF-16, or a spreadsheet's own format; " SAVE_AS, sheet->path);
    sheet->rest = text_without_bom(sheet->rest);
    struct text first = take_row(&(struct text){sheet->rest.start, sheet->rest.length}, &(int){0});
    sheet->separator_is_named = text_starts_with(first, SEPARATOR_HINT);
    sheet->separator =
        sheet->separator_is_named ? take_named_separator(sheet) : separator_of_first_row(*sheet);
}

/* Spreadsheets leave no-break spaces where text was pasted in. */
static struct text with_plain_blanks(const struct sheet *sheet, struct text row, struct buffer *out)
{
    while (row.length > 0) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)row.start,
                                                   (utf8proc_ssize_t)row.length, &code);
        if (length < 0)
            sheet_refuse(sheet, "this line is not UTF-8; " SAVE_AS);
        struct text bytes =
            odd_space_length(row) > 0 ? text_of(" ") : (struct text){row.start, (size_t)length};
        buffer_append(out, bytes.start, bytes.length);
        text_skip(&row, (size_t)length);
    }
    if (out->failed)
        errx(EXIT_USAGE, "cannot hold %s", sheet->path);
    return buffer_text(out);
}

struct row_reading {
    struct sheet *sheet;
    int column;
    bool is_in_cell;
    bool is_quoted;    /* The cell starts with a quote. */
    bool is_in_quotes; /* That quote is still open. */
};

static void keep_cell(struct row_reading *reading, struct text cell)
{
    struct sheet *sheet = reading->sheet;
    int column = reading->column++;
    reading->is_in_cell = reading->is_quoted = false;
    if (column >= SHEET_COLUMNS)
        return;
    cell = text_trim(cell);
    sheet->cells[column] = strndup(cell.start, cell.length);
    if (!sheet->cells[column])
        err(EXIT_USAGE, "cannot hold %s", sheet->path);
    if (cell.length > 0)
        sheet->count = column + 1;
}

static void on_cell(void *bytes, size_t length, void *reading)
{
    keep_cell(reading, (struct text){bytes ? bytes : "", length});
}

/* A typed command such as `sh "my bot"` has quotes in mid-cell, which strict parsing refuses. But
 * lenient parsing garbles a cell that starts with a quote and breaks the rules. So the parser is
 * strict in just those cells that start with one. */
static bool parse_line(struct csv_parser *parser, struct text row, struct row_reading *reading)
{
    for (; row.length > 0; text_skip(&row, 1)) {
        if (reading->sheet->separator == ' ' && reading->column > 0) {
            keep_cell(reading, row);
            return true;
        }
        if (!reading->is_in_cell && !ascii_is_blank(text_peek(row))) {
            reading->is_in_cell = true;
            reading->is_quoted = text_peek(row) == '"';
            csv_set_opts(parser, reading->is_quoted ? CSV_STRICT | CSV_STRICT_FINI : 0);
        }
        reading->is_in_quotes ^= reading->is_quoted && text_peek(row) == '"';
        if (csv_parse(parser, row.start, 1, on_cell, NULL, reading) != 1)
            return false;
    }
    return true;
}

static void forget_row(struct sheet *sheet)
{
    for (int i = 0; i < SHEET_COLUMNS; i++) {
        free(sheet->cells[i]);
        sheet->cells[i] = NULL;
    }
    sheet->count = 0;
}

/* A quoted cell may go on over line breaks, as a teacher's note does. Each becomes a blank. */
static void read_cells(struct sheet *sheet, struct text line)
{
    struct row_reading reading = {.sheet = sheet};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)sheet->separator);
    int first_line = sheet->line;
    bool is_sound;
    for (;; line = text_take_line(&sheet->rest), sheet->line++) {
        struct buffer plain = {0};
        buffer_add(&plain, reading.is_in_quotes ? " " : "");
        line = with_plain_blanks(sheet, line, &plain);
        bool is_trimmed = sheet->separator == ' ' && !reading.is_in_quotes;
        is_sound = parse_line(&parser, is_trimmed ? text_trim(line) : line, &reading);
        buffer_free(&plain);
        if (!is_sound || !reading.is_in_quotes || sheet->rest.length == 0)
            break;
    }
    is_sound = is_sound && csv_fini(&parser, on_cell, NULL, &reading) == 0;
    csv_free(&parser);
    if (!is_sound) {
        sheet->line = first_line;
        sheet_refuse(sheet, "a quote is not closed at the end of its cell; double each quote "
                            "inside a quoted cell");
    }
}

bool sheet_next(struct sheet *sheet)
{
    do {
        forget_row(sheet);
        read_cells(sheet, take_row(&sheet->rest, &sheet->line));
    } while (sheet->count == 0 && sheet->rest.length > 0);
    return sheet->count > 0;
}

bool sheet_next_as_first(struct sheet *sheet)
{
    if (!sheet->separator_is_named)
        sheet->separator = separator_of_first_row(*sheet);
    if (sheet->separator == ' ')
        sheet->separator = '\t';
    return sheet_next(sheet);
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

void sheet_add_cell(struct buffer *out, struct text cell)
{
    size_t length = csv_write(NULL, 0, cell.start, cell.length);
    if (buffer_reserve(out, length))
        out->length +=
            (uint32_t)csv_write(out->bytes + out->length, length, cell.start, cell.length);
}
