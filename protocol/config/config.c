/* Parses a whole config file: first its rules, then its ships and shots, line by line. Reading a
 * single line is the job of config_line.c. */
#include "protocol/config/config.h"

#include "protocol/config/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define TABLE_ADVICE ", and give a table just the columns Ship,Start,Direction, in that order"

/* Which ship a destroyer is
 *
 * A destroyer has length 2 in one edition of the board game and 3 in another. If its line does not
 * show the length, it is the ship that the rest of the file leaves open. All the ships are gathered
 * beforehand, so that the order of the lines does not matter. */

/* Both members are sets of ships. */
struct ships_seen {
    unsigned named; /* given under a name that has only one meaning */
    /* given as a destroyer with a length: the frigate for 3, the minesweeper for 2 */
    unsigned measured;
};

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

/* The parser, and how it reports */

struct parser {
    struct config *config;
    const struct rules *rules; /* short for the rules in `config` */
    const struct config_listener *listener;
    const char *line_start; /* columns are counted from here */
    int line;
    int ship_lines[MOST_SHIPS]; /* the line that gives each ship, even wrongly; 0 if none has yet */
    int last_ship_line;
    int last_line; /* the file's last line that is neither blank nor a comment */
    struct ships_seen seen;
    bool has_unclear_destroyer;
    struct squares aimed_at;
    int shot_count; /* includes the shots that are not kept */
    bool faulty;
};

enum severity { FAULT, WARNING };

static bool has_heard_enough(const struct parser *parser)
{
    return parser->faulty && !parser->listener->thorough;
}

/* Tells the listener of a fault or a warning, if it wants to know. `at` points to the place in the
 * current line. */
PRINTF_LIKE(4, 5)
static void note(struct parser *parser, enum severity severity, const char *at, const char *format,
                 ...)
{
    if (has_heard_enough(parser) || (severity == WARNING && !parser->listener->thorough))
        return;
    char sentence[sizeof(struct refusal)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    parser->faulty |= severity == FAULT;
    struct config_note told = {severity == WARNING, parser->line,
                               (int)(at - parser->line_start) + 1, sentence};
    parser->listener->hear(parser->listener->context, &told);
}

/* Lines of shots */

static void add_shot(struct parser *parser, int square, const char *at)
{
    struct shot_list *shots = &parser->config->shots;
    if (squares_has(&parser->aimed_at, square))
        note(parser, WARNING, at, "%s is a repeated shot, which wastes a turn",
             square_name(square).text);
    squares_add(&parser->aimed_at, square);
    parser->shot_count++;
    if (shots->count < rules_squares(parser->rules))
        shots->squares[shots->count++] = (uint16_t)square;
}

/* Limits the text that is examined to explain a fault. Searching to the end of the line for each
 * fault would take quadratic time. */
static struct text near_fault(struct text rest)
{
    enum { REACH = 128 };
    return (struct text){rest.start, rest.length < REACH ? rest.length : REACH};
}

static void read_shots(struct parser *parser, struct text rest)
{
    while (rest.length > 0) {
        const char *at = rest.start;
        struct refusal why;
        struct location cell;
        int square = 0;
        if (!cell_take(&rest, &cell)) {
            refuse_as_cell(near_fault(rest), &why);
            note(parser, FAULT, at, "%s", why.sentence);
            text_take_word(&rest);
        } else if (aim_at(parser->rules, cell, &square, &why)) {
            add_shot(parser, square, at);
        } else {
            note(parser, FAULT, at, "%s", why.sentence);
        }
        cell_skip_separator(&rest);
    }
}

/* Lines of ships */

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
        note(parser, FAULT, at, "%s", ship->why.sentence);
    else
        note(parser, FAULT, at, "%s ('%s' is the %s here)", ship->why.sentence,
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
    parser->ship_lines[ship] = parser->line;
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

static void read_ship(struct parser *parser, struct config_line *line)
{
    /* The line is quoted first, because parsing it rewrites its separators. */
    struct quote written = text_quote(line->text);
    struct ship_line ship;
    config_line_parse_ship(line, parser->rules, &ship);
    parser->last_ship_line = parser->line;
    if (ship.is_destroyer && !read_destroyer(parser, &ship, line->text.start))
        return;
    if (!claim_ship(parser, ship.number, &ship.why))
        note_ship_fault(parser, &ship, line->text.start);
    else if (ship.fault_at && ship.number == NO_SHIP)
        note(parser, FAULT, line->text.start,
             "'%s' is neither a ship nor a shot; start a comment with '#'%s", written.text,
             strchr(written.text, ',') ? TABLE_ADVICE : "");
    else if (ship.fault_at)
        note_ship_fault(parser, &ship, ship.fault_at);
    else if (!place_ship(parser->rules, &parser->config->fleet, ship.number, &ship.placement,
                         &ship.why))
        note_ship_fault(parser, &ship,
                        place_of_fault(parser->rules, &ship.placement, ship.why.code));
}

/* Other lines */

static void read_header(struct parser *parser, enum config_header header, const char *at)
{
    if (parser->last_ship_line != 0)
        note(parser, FAULT, at, "a header row must come before the first ship; move or delete it");
    else if (header == HEADER_COLUMN_FIRST)
        note(
            parser, FAULT, at,
            "the header puts the column before the row; write row then column, as in Carrier,B3,H");
}

static void read_ellipsis(struct parser *parser, const char *at)
{
    if (parser->line == parser->last_line)
        note(parser, WARNING, at, "the closing '...' is ignored; it adds no shots");
    else
        note(parser, FAULT, at,
             "'...' is not a cell, and may only be the last line; write out what it stands for, "
             "or delete it");
}

/* The file as a whole */

/* Consumes the lines of rules that the file starts with. */
static void read_rules(struct parser *parser, struct text *text, struct config_line *line)
{
    struct rule_options *options = &parser->config->rules;
    struct refusal why;
    for (struct text ahead = *text; ahead.length > 0; *text = ahead) {
        config_line_take(&ahead, line);
        if (line->text.length > 0 && !config_line_has_rules(line) &&
            !config_line_is_excel_hint(line))
            break;
        parser->line++;
        if (config_line_has_rules(line) &&
            !rule_options_take_all(options, &battleship_kind, line->text, &why))
            note(parser, FAULT, line->text.start, "%s", why.sentence);
    }
    if (!rule_options_settle(options, &battleship_kind, &why))
        note(parser, FAULT, parser->line_start, "%s", why.sentence);
}

static void read_line(struct parser *parser, struct config_line *line)
{
    enum config_header header = config_line_header(line);
    if (header != HEADER_NONE)
        read_header(parser, header, line->text.start);
    else if (config_line_is_ellipsis(line))
        read_ellipsis(parser, line->text.start);
    else if (config_line_has_rules(line))
        note(parser, FAULT, line->text.start,
             "the rules must come before every ship and shot; move this line up");
    else if (config_line_is_ship(line))
        read_ship(parser, line);
    else
        read_shots(parser, line->text);
}

/* Makes a first pass over the file. The meaning of a destroyer depends on the other ships, and that
 * of "..." on whether any line follows it. */
static void look_ahead(struct parser *parser, struct text text, struct config_line *line)
{
    for (int number = parser->line + 1; text.length > 0; number++) {
        config_line_take(&text, line);
        if (line->text.length > 0)
            parser->last_line = number;
        if (config_line_is_ship(line)) {
            struct ship_line ship;
            config_line_parse_ship(line, parser->rules, &ship);
            ships_seen_add(&parser->seen, &ship);
        }
    }
}

static void read_lines(struct parser *parser, struct text text, struct config_line *line)
{
    while (text.length > 0 && !has_heard_enough(parser)) {
        config_line_take(&text, line);
        parser->line++;
        read_line(parser, line);
    }
}

/* An unclear destroyer has been reported already. It may be the frigate or the minesweeper, so
 * neither is reported as missing too. */
static bool is_missing(const struct parser *parser, int ship)
{
    if (parser->has_unclear_destroyer && (ship == FRIGATE || ship == MINESWEEPER))
        return false;
    return parser->ship_lines[ship] == 0;
}

/* A missing ship has no line of its own, so it is reported where it could be added. */
static void check_fleet_is_whole(struct parser *parser)
{
    for (int ship = 0; ship < parser->rules->ship_count; ship++) {
        if (!is_missing(parser, ship))
            continue;
        parser->line = parser->last_ship_line + 1;
        struct refusal why;
        if (!rules_check(parser->rules, &why)) {
            note(parser, FAULT, parser->line_start, "%s", why.sentence);
            return;
        }
        if (parser->last_ship_line == 0) {
            note(parser, FAULT, parser->line_start,
                 rules_have_same_fleet(parser->rules, &classic_rules)
                     ? "the file is empty, or all five ships are missing; give A, B, F, S and M a "
                       "line each, such as M (F,5) (E,5)"
                     : "all ships are missing; give each a line, such as A A1 down");
            return;
        }
        note(parser, FAULT, parser->line_start,
             "the %s (%c) is missing; add a line with %c and its %d cell%s",
             ship_name(parser->rules, ship), ship_letters(parser->rules)[ship],
             ship_letters(parser->rules)[ship], parser->rules->lengths[ship],
             parser->rules->lengths[ship] > 1 ? "s" : "");
    }
}

/* Text has no NUL bytes, and the other encodings that editors offer, such as UTF-16, are full of
 * them. */
static const char *why_unreadable(struct text text)
{
    if (text.length > CONFIG_SIZE_LIMIT)
        return "the file is larger than 64 KiB";
    if (memchr(text.start, '\0', text.length))
        return "the file is not UTF-8 text; save it as UTF-8";
    return NULL;
}

bool config_parse(struct text text, struct config *config, const struct config_listener *listener)
{
    *config = (struct config){0};
    text = text_without_bom(text);
    const char *problem = why_unreadable(text);
    if (problem) {
        listener->hear(listener->context, &(struct config_note){false, 1, 1, problem});
        return false;
    }
    char line_bytes[CONFIG_SIZE_LIMIT];
    struct config_line line = {.bytes = line_bytes};
    struct parser parser = {.config = config,
                            .rules = &config->rules.rules,
                            .listener = listener,
                            .line_start = line.bytes};
    read_rules(&parser, &text, &line);
    if (parser.faulty)
        return false;
    look_ahead(&parser, text, &line);
    read_lines(&parser, text, &line);
    check_fleet_is_whole(&parser);
    if (!parser.faulty && parser.shot_count < rules_squares(parser.rules))
        note(&parser, WARNING, parser.line_start,
             "the list has only %d of %d shots; when it runs out, the computer stops firing",
             parser.shot_count, rules_squares(parser.rules));
    return !parser.faulty;
}

bool config_check_fit(const struct rules *own, const struct fleet *fleet, const uint16_t *shots,
                      int count, const struct rules *rules, struct refusal *why)
{
    struct refusal cause;
    if (!rules_have_same_fleet(own, rules))
        return REFUSE(why, ERR_BAD_CONFIG, "it has another fleet, being for %s",
                      rules_title(own).text);
    if (!check_fleet_fits(rules, fleet, &cause))
        return REFUSE(why, ERR_BAD_CONFIG, "%s", cause.sentence);
    for (int i = 0; i < count; i++) {
        if (!rules_have(rules, square_location(shots[i])))
            return REFUSE(why, ERR_BAD_CONFIG, "its shot at %s is off the board",
                          square_name(shots[i]).text);
    }
    return true;
}
