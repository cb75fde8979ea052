#include "protocol/wire/cell.h"

enum { NUMBER_CAP = 1000 };

static inline bool take_number(struct text *rest, int *index)
{
    if (!ascii_is_digit(text_peek(*rest)))
        return false;
    int number = 0;
    for (; ascii_is_digit(text_peek(*rest)); text_skip(rest, 1)) {
        if (number < NUMBER_CAP)
            number = number * 10 + (text_peek(*rest) - '0');
    }
    *index = number - 1;
    return true;
}

static inline bool take_letter(struct text *rest, int *index)
{
    if (!ascii_is_letter(text_peek(*rest)))
        return false;
    *index = ascii_lower(text_peek(*rest)) - 'a';
    text_skip(rest, 1);
    return true;
}

static bool take_comma(struct text *rest)
{
    struct text ahead = *rest;
    text_skip_blanks(&ahead);
    if (!text_take(&ahead, ','))
        return false;
    text_skip_blanks(&ahead);
    *rest = ahead;
    return true;
}

/* With `enclosed`, nothing else can follow the row, so a blank will do for the comma. */
static bool take_pair(struct text *rest, struct cell *cell, bool enclosed)
{
    if (!take_letter(rest, &cell->row) && !take_number(rest, &cell->row))
        return false;
    if (!take_comma(rest) && enclosed)
        text_skip_blanks(rest);
    return take_number(rest, &cell->column);
}

static bool take_bracketed_pair(struct text *rest, struct cell *cell)
{
    text_skip_blanks(rest);
    if (!take_pair(rest, cell, true))
        return false;
    text_skip_blanks(rest);
    return text_take(rest, ')');
}

bool cell_take(struct text *rest, struct cell *cell)
{
    struct text ahead = *rest;
    bool found =
        text_take(&ahead, '(') ? take_bracketed_pair(&ahead, cell) : take_pair(&ahead, cell, false);
    if (found)
        *rest = ahead;
    return found;
}

void cell_skip_separator(struct text *rest)
{
    struct text ahead = *rest;
    /* A1,2,3 could mean A1 and B3, or A1 to A3: leave the comma, to be refused. */
    if (take_comma(&ahead) && !ascii_is_digit(text_peek(ahead)))
        *rest = ahead;
    text_skip_blanks(rest);
}

static bool take_column_then_row(struct text *rest, struct cell *cell)
{
    if (!take_number(rest, &cell->column))
        return false;
    text_skip_blanks(rest);
    return take_letter(rest, &cell->row);
}

bool cell_parse_alone(struct text text, struct cell *cell)
{
    struct text rest = text;
    if (take_letter(&rest, &cell->row) && take_number(&rest, &cell->column)) /* as most are */
        return rest.length == 0;
    rest = text;
    if (take_pair(&rest, cell, true))
        return rest.length == 0;
    rest = text;
    return (cell_take(&rest, cell) || take_column_then_row(&rest, cell)) && rest.length == 0;
}

struct cell_name cell_name(struct cell cell)
{
    char row = (char)('A' + cell.row);
    int column = cell.column + 1;
    if (column < 10)
        return (struct cell_name){{row, (char)('0' + column)}};
    return (struct cell_name){{row, (char)('0' + column / 10), (char)('0' + column % 10)}};
}
