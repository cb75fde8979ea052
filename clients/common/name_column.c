#include "clients/common/name_column.h"

#include "clients/common/printable.h"

#include <err.h>

static const char *const usual[] = {
    "username", "user name", "login",       "name",         "names",        "player",
    "players",  "student",   "students",    "full name",    "student name", "player name",
    "nickname", "nick",      "handle",      "member",       "members",      "team",
    "teams",    "id",        "participant", "participants", "author",       "label"};

bool name_column_is_usual(const char *cell)
{
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (text_is(text_of(cell), usual[i]))
            return true;
    }
    return false;
}

static bool has_word(const char *cell, const char *word)
{
    for (const char *at = cell; (at = strcasestr(at, word)); at++) {
        if ((at == cell || !ascii_is_letter(at[-1])) && !ascii_is_letter(at[strlen(word)]))
            return true;
    }
    return false;
}

bool name_column_is_possible(const char *cell)
{
    return name_column_is_usual(cell) || strcasestr(cell, "name") || strcasestr(cell, "login") ||
           has_word(cell, "id") || has_word(cell, "identifier");
}

/* A sheet of grades can have hundreds of columns, and those with names come early. */
enum { HEADINGS_LISTED = 20 };

static _Noreturn void refuse_with_headings(const struct sheet *row, const char *problem)
{
    fprintf(stderr, "%s:%d has these headings:\n", row->path, row->line);
    for (int i = 0; i < row->count && i < HEADINGS_LISTED; i++) {
        fputs("  ", stderr);
        printable_put_line(stderr, text_of(row->cells[i]));
    }
    if (row->count > HEADINGS_LISTED)
        fprintf(stderr, "  and %d more\n", row->count - HEADINGS_LISTED);
    sheet_refuse(row, "%s; pick the one with the names, with --column 'HEADING'", problem);
}

int name_column_seek(struct sheet *sheet, const char *heading)
{
    const char *const wanted[] = {heading, NULL};
    int column = -1;
    while (column < 0 && sheet_next_as_first(sheet)) {
        column = sheet_find_column(sheet, wanted);
        if (column < 0 && sheet->count > 1)
            refuse_with_headings(sheet, "no column has the heading that --column gives");
    }
    if (column < 0)
        errx(EXIT_USAGE, "%s has no heading '%s'", sheet->path, text_quote(text_of(heading)).text);
    for (int i = column + 1; i < sheet->count; i++) {
        if (text_is(text_of(sheet->cells[i]), heading))
            sheet_refuse(sheet, "columns %d and %d have the same heading; rename one", column + 1,
                         i + 1);
    }
    return column;
}

int name_column_find(const struct sheet *headings, int taken)
{
    int column = -1;
    for (int i = 0; i < headings->count; i++) {
        if (i == taken || !name_column_is_possible(headings->cells[i]))
            continue;
        if (column >= 0)
            refuse_with_headings(headings, "more than one column could be meant");
        column = i;
    }
    if (column < 0 || !name_column_is_usual(headings->cells[column]))
        refuse_with_headings(headings, "no column has a heading such as Name or Username");
    return column;
}

bool name_column_next(struct sheet *sheet, int column)
{
    while (sheet_next(sheet)) {
        if (column < sheet->count && sheet->cells[column][0] != '\0')
            return true;
        if (sheet->passed_over++ == 0)
            sheet->first_passed_over = sheet->line;
    }
    if (sheet->passed_over > 0)
        warnx("%s: passed over %d %s with nothing in the column of names, the first on line %d",
              sheet->path, sheet->passed_over, sheet->passed_over == 1 ? "row" : "rows",
              sheet->first_passed_over);
    return false;
}
