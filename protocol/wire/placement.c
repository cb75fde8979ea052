#include "protocol/wire/placement.h"

static const struct {
    const char *word;
    struct cell step;
} directions[] = {
    {"down", {1, 0}},  {"up", {-1, 0}},      {"right", {0, 1}},
    {"left", {0, -1}}, {"across", {0, 1}},   {"v", {1, 0}},
    {"h", {0, 1}},     {"vertical", {1, 0}}, {"horizontal", {0, 1}},
};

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

static bool take_ship(struct text *rest, struct placement *placement, struct refusal *why)
{
    struct text ahead = *rest;
    struct cell cell;
    bool is_cell = cell_take(&ahead, &cell);
    struct text word = text_take_letters(&ahead);
    if (is_cell || word.length == 0)
        return REFUSE(why, ERR_SYNTAX, "name the ship first, as in PLACE carrier A1 down");
    text_skip_blanks(&ahead);
    if (text_is(word, "aircraft") && text_starts_with(ahead, "carrier"))
        word = text_take_letters(&ahead);
    placement->ship_word = word;
    *rest = ahead;
    text_skip_blanks(rest);
    return true;
}

static bool take_cell(struct text *rest, struct placement *placement, struct refusal *why)
{
    const char *written_at = rest->start;
    struct cell cell;
    if (!cell_take(rest, &cell))
        return refuse_as_cell(*rest, why);
    if (placement->cell_count < PLACEMENT_CELL_LIMIT) {
        placement->cells[placement->cell_count] = cell;
        placement->written_at[placement->cell_count] = written_at;
    }
    placement->cell_count++;
    cell_skip_separator(rest);
    return true;
}

static bool take_direction(struct text *rest, struct placement *placement, struct refusal *why)
{
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        if (text_is(*rest, directions[i].word)) {
            placement->heading = directions[i].step;
            text_skip(rest, rest->length);
            return true;
        }
    }
    return REFUSE(why, ERR_SYNTAX, "'%s' is not a direction; use down, up, left or right",
                  text_quote(*rest).text);
}

static bool take_far_end(struct text *rest, struct placement *placement, struct refusal *why)
{
    text_skip_blanks(rest);
    if (rest->length > 0 && !take_cell(rest, placement, why))
        return false;
    if (rest->length > 0 || placement->cell_count != 2)
        return REFUSE(why, ERR_SYNTAX, "a dash joins just the two ends of a ship, as in A1-E1");
    return true;
}

static bool starts_with_word(struct text rest)
{
    struct cell cell;
    return ascii_is_letter(text_peek(rest)) && !cell_take(&rest, &cell);
}

bool placement_parse(struct text *rest, struct placement *placement, struct refusal *why)
{
    placement->cell_count = 0;
    placement->heading = (struct cell){0, 0};
    if (!take_ship(rest, placement, why))
        return false;
    if (rest->length == 0)
        return REFUSE(why, ERR_SYNTAX,
                      "say where the ship lies: a cell and a direction (A1 down), its two ends "
                      "(A1 E1), or all of its cells");
    if (!take_cell(rest, placement, why))
        return false;
    if (text_take(rest, '-'))
        return take_far_end(rest, placement, why);
    if (starts_with_word(*rest))
        return take_direction(rest, placement, why);
    while (rest->length > 0) {
        if (!take_cell(rest, placement, why))
            return false;
    }
    return true;
}
