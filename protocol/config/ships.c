/* Reads the ships that have a line each, as for PLACE or as the rows of a table. */
#include "protocol/config/internal.h"

#include <stdio.h>
#include <stdlib.h>

#define TABLE_ADVICE ", and give a table just the columns Ship,Start,Direction, in that order"

/* ---- A ship's line by itself ---- */

struct ship_line {
    struct placement placement;
    int number;             /* NO_SHIP for an unknown name, and at first for a destroyer */
    struct text other_name; /* the name as written, if PLACE would not know it; otherwise empty */
    bool is_destroyer;      /* which ship that is depends on the rest of the file */
    const char *fault_at;   /* NULL if the line is well formed; otherwise `why` explains */
    struct refusal why;
};

/* The first name that matches wins, so "patrol boat" must come before "patrol". The destroyer is a
 * different ship in different editions, and the rest of the file decides which. */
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

bool config_line_starts_with_word(const struct config_line *line)
{
    struct text ahead = line->text;
    struct location cell;
    return ascii_is_letter(text_peek(ahead)) && !cell_take(&ahead, &cell);
}

static void skip_joiners(struct text *rest)
{
    while (ascii_is_blank(text_peek(*rest)) || text_peek(*rest) == '-' || text_peek(*rest) == '_')
        text_skip(rest, 1);
}

/* Consumes `words` if they come next, whether they are apart, joined by '-' or '_', or run
 * together. */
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

/* Consumes the ship's name. Returns its row in other_names, or NULL if it has none. */
static const struct other_name *take_name(struct text *rest)
{
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        if (take_words(rest, other_names[i].words))
            return &other_names[i];
    }
    text_take_letters(rest);
    return NULL;
}

bool config_starts_with_ship(const struct parser *parser)
{
    struct text rest = parser->line.text, word = rest;
    return take_name(&rest) || ship_find(parser->rules, text_take_letters(&word)) != NO_SHIP;
}

/* Rewrites a table's row so that the parser of PLACE takes it. The comma after the name goes, and a
 * row and a column in separate fields, as in "E 10", get a comma between them. */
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

/* Drops all but the last word of the name, because placement_parse expects a name of one word. */
static struct text from_last_word(struct text line, size_t name_length)
{
    size_t start = name_length;
    while (start > 0 && ascii_is_letter(line.start[start - 1]))
        start--;
    text_skip(&line, start);
    return line;
}

/* Takes what PLACE takes, and also a row of a table. For the classic fleet it knows the names that
 * the ships have in the board game's editions. The result points into the line, whose separators
 * may be rewritten. */
static void parse_ship(struct config_line *line, const struct rules *rules, struct ship_line *ship)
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

/* ---- Which ship a destroyer is ----
 *
 * A destroyer has length 2 in one edition of the board game and 3 in another. If its line does not
 * show the length, it is the ship that the rest of the file leaves open. All the ships are gathered
 * beforehand, so that the order of the lines does not matter. */

/* Returns the length of a ship that is given by all of its cells or by its two ends. */
static int written_length(const struct placement *placement)
{
    if (placement->cell_count != 2)
        return placement->cell_count;
    int rows = abs(placement->cells[0].row - placement->cells[1].row);
    int columns = abs(placement->cells[0].column - placement->cells[1].column);
    return (rows > columns ? rows : columns) + 1;
}

static int ship_of_length(int length)
{
    if (length == classic_rules.lengths[FRIGATE])
        return FRIGATE;
    return length == classic_rules.lengths[MINESWEEPER] ? MINESWEEPER : NO_SHIP;
}

static void ships_seen_add(struct ships_seen *seen, const struct ship_line *ship)
{
    if (ship->number != NO_SHIP)
        seen->named |= ship_bit(ship->number);
    if (!ship->is_destroyer || ship->fault_at)
        return;
    int measured = ship_of_length(written_length(&ship->placement));
    if (measured != NO_SHIP)
        seen->measured |= ship_bit(measured);
}

static bool has(unsigned ships, int ship)
{
    return (ships & ship_bit(ship)) != 0;
}

/* A destroyer of length 3 is the frigate, unless the file names the frigate and not the submarine.
 */
static int destroyer_of_three(const struct ships_seen *seen)
{
    return has(seen->named, FRIGATE) && !has(seen->named, SUBMARINE) ? SUBMARINE : FRIGATE;
}

static bool identify_by_length(const struct ships_seen *seen, struct ship_line *line)
{
    const struct placement *placement = &line->placement;
    struct refusal *why = &line->why;
    int ship = ship_of_length(written_length(placement));
    if (ship == NO_SHIP)
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "a destroyer has length 2 or 3, not %d; give its two ends, as in A1 A2 or "
                      "A1 A3",
                      written_length(placement));
    line->number = ship == FRIGATE ? destroyer_of_three(seen) : ship;
    return true;
}

/* Returns the first ship that could be a destroyer and that no other line gives, or NO_SHIP. */
static int ship_left_open(const struct ships_seen *seen)
{
    unsigned taken = seen->named | seen->measured;
    if (has(seen->measured, FRIGATE))
        taken |= ship_bit(destroyer_of_three(seen));
    if (!has(taken, FRIGATE))
        return FRIGATE;
    if (!has(taken, MINESWEEPER))
        return MINESWEEPER;
    return has(taken, SUBMARINE) ? NO_SHIP : SUBMARINE;
}

/* Sets the number of the ship that a destroyer's line means. If that is unclear, the line's refusal
 * says what to write instead. */
static bool identify_destroyer(const struct ships_seen *seen, struct ship_line *line)
{
    const struct placement *placement = &line->placement;
    struct refusal *why = &line->why;
    if (placement->cell_count > 1)
        return identify_by_length(seen, line);
    unsigned taken = seen->named | seen->measured;
    if (!has(taken, FRIGATE) && !has(taken, MINESWEEPER))
        return REFUSE(why, ERR_UNKNOWN_SHIP,
                      "a destroyer has length 2 in one edition and 3 in another, and the rest of "
                      "the file leaves both open; write 'patrol boat' for 2 or 'cruiser' for 3, "
                      "or give its two ends");
    line->number = ship_left_open(seen);
    if (line->number == NO_SHIP)
        return REFUSE(why, ERR_UNKNOWN_SHIP,
                      "a destroyer has length 2 or 3, and the file already has all three such "
                      "ships; delete a line, or write 'carrier' for 5 or 'battleship' for 4");
    return true;
}

/* ---- Placing the ships ---- */

/* Returns the place in the line to point at when the rules refuse a placement. */
static const char *place_of_fault(const struct rules *rules, const struct placement *placement,
                                  enum error_code code)
{
    if (code == ERR_UNKNOWN_SHIP)
        return placement->ship_word.start;
    for (int i = 0; i < placement->cell_count && i < PLACEMENT_CELL_LIMIT; i++) {
        if (!rules_have(rules, placement->cells[i]))
            return placement->written_at[i];
    }
    return placement->written_at[0];
}

/* Messages call a ship by the protocol's name for it. If the file uses another name, this adds
 * which ship that is. */
static void note_ship_fault(struct parser *parser, const struct ship_line *ship, const char *at)
{
    if (ship->other_name.length == 0 || ship->number == NO_SHIP)
        config_fault(parser, at, "%s", ship->why.sentence);
    else
        config_fault(parser, at, "%s ('%s' is the %s here)", ship->why.sentence,
                     text_quote(ship->other_name).text, ship_name(parser->rules, ship->number));
}

/* Records that the current line gives this ship, and refuses if an earlier line did. */
static bool claim_ship(struct parser *parser, int ship, struct refusal *why)
{
    if (ship == NO_SHIP)
        return true;
    if (parser->ship_lines[ship] != 0)
        return REFUSE(why, ERR_SYNTAX, "the %s (%c) is given twice; it is already on line %d",
                      ship_name(parser->rules, ship), ship_letters(parser->rules)[ship],
                      parser->ship_lines[ship]);
    parser->ship_lines[ship] = parser->line.number;
    return true;
}

static bool read_destroyer(struct parser *parser, struct ship_line *ship, const char *at)
{
    if (!ship->fault_at && identify_destroyer(&parser->seen, ship))
        return true;
    parser->has_unclear_destroyer = true;
    note_ship_fault(parser, ship, ship->fault_at ? ship->fault_at : at);
    return false;
}

/* The rules refuse in the protocol's spelling, which is not that of a file with the column first.
 */
static void place(struct parser *parser, struct ship_line *ship)
{
    struct placement *placement = &ship->placement;
    for (int i = 0; i < placement->cell_count && i < PLACEMENT_CELL_LIMIT; i++)
        placement->cells[i] = config_turn(parser, placement->cells[i]);
    if (place_ship(parser->rules, &parser->config->fleet, ship->number, placement, &ship->why))
        return;
    enum error_code code = ship->why.code;
    const char *at = place_of_fault(parser->rules, placement, code);
    if (parser->is_column_first &&
        (code == ERR_OFF_BOARD || code == ERR_OVERLAP || code == ERR_TOUCHING))
        config_fault(parser, at, "%s (this message has letters for rows, as a game does)",
                     ship->why.sentence);
    else
        note_ship_fault(parser, ship, at);
}

void config_read_ship(struct parser *parser)
{
    struct config_line *line = &parser->line;
    /* The line is quoted first, because parsing it rewrites its separators. */
    struct quote written = text_quote(line->text);
    struct ship_line ship;
    parse_ship(line, parser->rules, &ship);
    parser->last_ship_line = parser->line.number;
    if (ship.is_destroyer && !read_destroyer(parser, &ship, line->text.start))
        return;
    if (!claim_ship(parser, ship.number, &ship.why))
        note_ship_fault(parser, &ship, line->text.start);
    else if (ship.fault_at && ship.number == NO_SHIP)
        config_fault(parser, line->text.start,
                     "'%s' is neither a ship nor a shot; start a comment with '#'%s", written.text,
                     strchr(written.text, ',') ? TABLE_ADVICE : "");
    else if (ship.fault_at)
        note_ship_fault(parser, &ship, ship.fault_at);
    else
        place(parser, &ship);
}

void config_survey_ship(struct parser *parser)
{
    struct ship_line ship;
    parse_ship(&parser->line, parser->rules, &ship);
    ships_seen_add(&parser->seen, &ship);
    /* A row of a grid can look like a ship, as B,B,0,0,0 does, but its cell is off the board. */
    if (parser->first_ship_line == 0 && (ship.number != NO_SHIP || ship.is_destroyer) &&
        ship.placement.cell_count > 0 && ship.placement.cells[0].column >= 0)
        parser->first_ship_line = parser->line.number;
}

/* An unclear destroyer has been reported already. It may be the frigate or the minesweeper, so
 * neither is reported as missing too. */
static bool is_missing(const struct parser *parser, int ship)
{
    if (parser->has_unclear_destroyer && (ship == FRIGATE || ship == MINESWEEPER))
        return false;
    return parser->ship_lines[ship] == 0;
}

static const char *why_no_ships(const struct parser *parser)
{
    if (parser->shot_count > 0)
        return "all ships are missing, since cells by themselves are shots; ships need their "
               "letters or names, as in A A1 A2 A3 A4 A5, or else add the line 'fleet random'";
    if (parser->last_line == 0)
        return "the file is empty; give each ship a line, such as A A1 down, or write 'fleet "
               "random'";
    return "all ships are missing; give each a line, such as A A1 down, or write 'fleet random'";
}

/* A missing ship has no line of its own, so it is reported where it could be added. */
void config_check_fleet_is_whole(struct parser *parser)
{
    const struct rules *rules = parser->rules;
    const char *at = parser->line.bytes;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (!is_missing(parser, ship))
            continue;
        parser->line.number = parser->last_ship_line + 1;
        struct refusal why;
        bool has_layout = rules_check(rules, &why);
        if (!has_layout || parser->last_ship_line == 0) {
            config_fault(parser, at, "%s", has_layout ? why_no_ships(parser) : why.sentence);
            return;
        }
        char skipped[64] = "";
        if (parser->heading_line != 0)
            snprintf(skipped, sizeof skipped,
                     " (line %d has no cell, so it is taken for a heading)", parser->heading_line);
        config_fault(parser, at, "the %s (%c) is missing; add a line with %c and its %d cell%s%s",
                     ship_name(rules, ship), ship_letters(rules)[ship], ship_letters(rules)[ship],
                     rules->lengths[ship], rules->lengths[ship] > 1 ? "s" : "", skipped);
    }
}
