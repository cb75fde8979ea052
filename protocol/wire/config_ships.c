#include "protocol/wire/config_ships.h"

#include "protocol/rules/fleet.h"

/* A name comes before any that it starts with. Only the destroyer has no one ship. */
static const struct other_name {
    const char *words;
    int ship;
} other_names[] = {
    {"aircraft carrier", CARRIER}, {"battle ship", BATTLESHIP},
    {"cruiser", FRIGATE},          {"sub", SUBMARINE},
    {"patrol boat", MINESWEEPER},  {"patrol ship", MINESWEEPER},
    {"patrol", MINESWEEPER},       {"pt boat", MINESWEEPER},
    {"mine sweeper", MINESWEEPER}, {"destroyer", NO_SHIP},
};

bool ship_line_is(const struct config_line *line)
{
    struct text ahead = line->text;
    struct cell cell;
    return ascii_is_letter(text_peek(ahead)) && !cell_take(&ahead, &cell);
}

static void skip_joiners(struct text *rest)
{
    while (ascii_is_blank(text_peek(*rest)) || text_peek(*rest) == '-' || text_peek(*rest) == '_')
        text_skip(rest, 1);
}

/* The words may be apart, joined or run together. */
static bool take_words(struct text *rest, const char *words)
{
    struct text ahead = *rest;
    for (; *words != '\0'; words++) {
        if (*words == ' ')
            skip_joiners(&ahead);
        else if (ascii_lower(text_peek(ahead)) == *words)
            text_skip(&ahead, 1);
        else
            return false;
    }
    if (ascii_is_letter(text_peek(ahead)))
        return false;
    *rest = ahead;
    return true;
}

/* Consumes the name, whether it is known or not. */
static const struct other_name *take_name(struct text *rest)
{
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        if (take_words(rest, other_names[i].words))
            return &other_names[i];
    }
    text_take_letters(rest);
    return NULL;
}

/* PLACE has no comma after the name, and needs one between a row and a column that stand apart. */
static void separate_as_for_place(struct config_line *line, struct text after_name)
{
    struct text rest = text_trim(after_name);
    if (text_take(&rest, ','))
        line->bytes[rest.start - 1 - line->bytes] = ' ';
    text_skip_blanks(&rest);
    bool has_row = text_take_letters(&rest).length == 1;
    if (has_row && ascii_is_blank(text_peek(rest)) && ascii_is_digit(text_peek(text_trim(rest))))
        line->bytes[rest.start - line->bytes] = ',';
}

/* To placement_parse, a name is one word. */
static struct text from_last_word(struct text line, size_t name_length)
{
    size_t start = name_length;
    while (start > 0 && ascii_is_letter(line.start[start - 1]))
        start--;
    text_skip(&line, start);
    return line;
}

void ship_line_parse(const struct rules *rules, struct config_line *line, struct ship_line *ship)
{
    *ship = (struct ship_line){.number = NO_SHIP};
    struct text rest = line->text;
    const struct other_name *other = take_name(&rest);
    struct text name = {line->text.start, line->text.length - rest.length};
    separate_as_for_place(line, rest);
    rest = from_last_word(line->text, name.length);
    if (!placement_parse(&rest, &ship->placement, &ship->why))
        ship->fault_at = rest.start;
    ship->number = ship_find(rules, ship->placement.ship_word);
    if (other && ship->number == NO_SHIP && rules_have_same_fleet(rules, &classic_rules)) {
        ship->number = other->ship;
        ship->other_name = name;
        ship->is_destroyer = other->ship == NO_SHIP;
    }
}
