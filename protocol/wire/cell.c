/* The ways in which a cell, and the cells of a FIRE, can be written. */
#include "protocol/wire/wire.h"

#include <stdio.h>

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

/* If the pair is `enclosed` by brackets or the ends of the text, a blank will do for its comma. */
static bool take_pair(struct text *rest, struct location *cell, bool enclosed)
{
    if (!take_letter(rest, &cell->row) && !take_number(rest, &cell->row))
        return false;
    if (!take_comma(rest) && enclosed)
        text_skip_blanks(rest);
    return take_number(rest, &cell->column);
}

static bool take_bracketed_pair(struct text *rest, struct location *cell)
{
    text_skip_blanks(rest);
    if (!take_pair(rest, cell, true))
        return false;
    text_skip_blanks(rest);
    return text_take(rest, ')');
}

bool cell_take(struct text *rest, struct location *cell)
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

static bool take_column_then_row(struct text *rest, struct location *cell)
{
    if (!take_number(rest, &cell->column))
        return false;
    text_skip_blanks(rest);
    return take_letter(rest, &cell->row);
}

bool cell_parse_alone(struct text text, struct location *cell)
{
    struct text rest = text;
    if (take_letter(&rest, &cell->row) && take_number(&rest, &cell->column))
        return rest.length == 0;
    rest = text;
    if (take_pair(&rest, cell, true))
        return rest.length == 0;
    rest = text;
    return (cell_take(&rest, cell) || take_column_then_row(&rest, cell)) && rest.length == 0;
}

bool refuse_as_cell(struct text rest, struct refusal *why)
{
    bool bracketed = text_peek(rest) == '(';
    bool unclosed = bracketed && !memchr(rest.start, ')', rest.length);
    struct text culprit = text_take_word(&rest);
    if (unclosed)
        return REFUSE(why, ERR_SYNTAX, "'%s' is unclosed: a ')' is missing, as in (B,3)",
                      text_quote(culprit).text);
    for (size_t i = 0; i < culprit.length; i++) {
        if ((unsigned char)culprit.start[i] > '~')
            return REFUSE(
                why, ERR_SYNTAX,
                "'%s' has a character that is not ASCII, such as a curly quote or a long dash; "
                "retype it, as in B3 or (B,3)",
                text_quote(culprit).text);
    }
    return REFUSE(why, ERR_SYNTAX, "'%s' is not a cell; write row then column, as in B3 or (B,3)",
                  text_quote(culprit).text);
}

bool refuse_as_target(struct text text, struct refusal *why)
{
    return REFUSE(why, ERR_SYNTAX,
                  "'%s' is not one cell; give row then column, as in FIRE B3 or FIRE 2,3",
                  text_quote(text).text);
}

struct salvo_cell_name salvo_cell_name(struct location cell, int index)
{
    struct salvo_cell_name name;
    if (cell.row >= 0 && cell.row <= 'Z' - 'A' && cell.column >= 0 && cell.column < 99)
        snprintf(name.text, sizeof name.text, "%s", cell_name(cell).text);
    else
        snprintf(name.text, sizeof name.text, "cell number %d", index + 1);
    return name;
}

/* `rest` begins with what is no cell. A refusal cannot repeat that, so it says where it stands. */
static bool refuse_salvo(struct text text, struct text rest, const struct targets *read,
                         struct refusal *why)
{
    int last = read->count - 1;
    text_take_word(&rest);
    if (read->count < 2 && !cell_take(&rest, &(struct location){0}))
        return refuse_as_target(text, why);
    if (read->count == 0)
        return REFUSE(why, ERR_SYNTAX, "the first word is not a cell; write it as in B3");
    return REFUSE(why, ERR_SYNTAX, "what follows %s is not a cell; write it as in B3",
                  salvo_cell_name(read->cells[last], last).text);
}

static bool parse_salvo(struct text text, struct targets *targets, struct refusal *why)
{
    struct text rest = text;
    for (targets->count = 0; rest.length > 0; cell_skip_separator(&rest)) {
        if (targets->count == LARGEST_SALVO)
            return REFUSE(why, ERR_SYNTAX, "no salvo has over %d shots", LARGEST_SALVO);
        if (!cell_take(&rest, &targets->cells[targets->count]))
            return refuse_salvo(text, rest, targets, why);
        targets->count++;
    }
    return targets->count > 1 || refuse_as_target(text, why);
}

bool targets_parse(struct text text, struct targets *targets, struct refusal *why)
{
    targets->count = 1;
    return cell_parse_alone(text, &targets->cells[0]) || parse_salvo(text, targets, why);
}
