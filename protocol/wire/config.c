#include "protocol/wire/config.h"

#include "protocol/wire/config_destroyer.h"
#include "protocol/wire/config_header.h"
#include "protocol/wire/placing.h"

#include <stdarg.h>
#include <stdio.h>

#define TABLE_ADVICE ", and give a table just the columns Ship,Start,Direction, in that order"

struct parser {
    struct config *config;
    const struct rules *rules; /* the config's */
    const struct config_listener *listener;
    const char *line_start;
    int line;
    int ship_lines[MOST_SHIPS]; /* where each was given, rightly or not; 0 if not yet */
    int last_ship_line;
    int last_line; /* of those that say anything */
    struct ships_seen seen;
    bool has_unsettled_destroyer;
    struct squares aimed_at;
    int shot_count;
    bool faulty;
};

enum severity { FAULT, WARNING };

static bool has_heard_enough(const struct parser *parser)
{
    return parser->faulty && !parser->listener->thorough;
}

/* `at` points into the current line. */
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

/* A search to the end of the line for each fault would take quadratic time. */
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
        struct cell cell;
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

static const char *place_of_fault(const struct rules *rules, const struct placement *placement,
                                  enum error_code code)
{
    if (code == ERR_UNKNOWN_SHIP)
        return placement->ship_word.start;
    for (int i = 0; i < placement->cell_count && i < PLACEMENT_CELL_LIMIT; i++) {
        if (!rules_have(rules, cell_location(placement->cells[i])))
            return placement->written_at[i];
    }
    return placement->written_at[0];
}

/* Sentences use our names for the ships, so this ties one to the name in the file. */
static void note_ship_fault(struct parser *parser, const struct ship_line *ship, const char *at)
{
    if (ship->other_name.length == 0 || ship->number == NO_SHIP)
        note(parser, FAULT, at, "%s", ship->why.sentence);
    else
        note(parser, FAULT, at, "%s ('%s' is the %s here)", ship->why.sentence,
             text_quote(ship->other_name).text, ship_name(parser->rules, ship->number));
}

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

static bool settle_destroyer(struct parser *parser, struct ship_line *ship, const char *at)
{
    if (!ship->fault_at && destroyer_settle(&parser->seen, ship))
        return true;
    parser->has_unsettled_destroyer = true;
    note_ship_fault(parser, ship, ship->fault_at ? ship->fault_at : at);
    return false;
}

static void read_ship(struct parser *parser, struct config_line *line)
{
    struct quote written = text_quote(line->text);
    struct ship_line ship;
    ship_line_parse(parser->rules, line, &ship);
    parser->last_ship_line = parser->line;
    if (ship.is_destroyer && !settle_destroyer(parser, &ship, line->text.start))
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

static bool has_rules(const struct config_line *line)
{
    struct text rest = line->text;
    struct text key = text_take_letters(&rest);
    return rule_key_find(KIND_BATTLESHIP, key) != RULE_KEY_COUNT &&
           memchr(rest.start, '=', rest.length);
}

/* Consumes the lines of rules that the file starts with. */
static void read_rules(struct parser *parser, struct text *text, struct config_line *line)
{
    struct rule_options *options = &parser->config->rules;
    struct refusal why;
    for (struct text ahead = *text; ahead.length > 0; *text = ahead) {
        config_line_take(&ahead, line);
        if (line->text.length > 0 && !has_rules(line) && !text_is(line->text, "sep="))
            break;
        parser->line++;
        if (has_rules(line) && !rule_options_take_all(options, KIND_BATTLESHIP, line->text, &why))
            note(parser, FAULT, line->text.start, "%s", why.sentence);
    }
    if (!rule_options_settle(options, KIND_BATTLESHIP, &why))
        note(parser, FAULT, parser->line_start, "%s", why.sentence);
}

static void read_line(struct parser *parser, struct config_line *line)
{
    enum config_header header = config_header_in(line->text);
    if (header != HEADER_NONE)
        read_header(parser, header, line->text.start);
    else if (config_line_is_ellipsis(line))
        read_ellipsis(parser, line->text.start);
    else if (has_rules(line))
        note(parser, FAULT, line->text.start,
             "the rules must come before every ship and shot; move this line up");
    else if (ship_line_is(line))
        read_ship(parser, line);
    else
        read_shots(parser, line->text);
}

/* Gathers what the meaning of a line may depend on, wherever in the file that stands. */
static void survey(struct parser *parser, struct text text, struct config_line *line)
{
    for (int number = parser->line + 1; text.length > 0; number++) {
        config_line_take(&text, line);
        if (line->text.length > 0)
            parser->last_line = number;
        if (ship_line_is(line)) {
            struct ship_line ship;
            ship_line_parse(parser->rules, line, &ship);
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

/* An unsettled destroyer has its own fault, and may be either of these. */
static bool is_missing(const struct parser *parser, int ship)
{
    if (parser->has_unsettled_destroyer && (ship == FRIGATE || ship == MINESWEEPER))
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
        if (!rules_check_layout(parser->rules, &why)) {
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

static const char *why_unreadable(struct text text)
{
    if (text.length > CONFIG_SIZE_LIMIT)
        return "the file is larger than 64 KiB";
    if (memchr(text.start, '\0', text.length))
        return "the file has NUL bytes, so it is UTF-16 or not text; save it as UTF-8 or ASCII";
    return NULL;
}

bool config_parse(struct text text, struct config *config, const struct config_listener *listener)
{
    *config = (struct config){0};
    text_skip_byte_order_mark(&text);
    const char *problem = why_unreadable(text);
    if (problem) {
        listener->hear(listener->context, &(struct config_note){false, 1, 1, problem});
        return false;
    }
    struct config_line line;
    struct parser parser = {.config = config,
                            .rules = &config->rules.rules,
                            .listener = listener,
                            .line_start = line.bytes};
    read_rules(&parser, &text, &line);
    if (parser.faulty)
        return false;
    survey(&parser, text, &line);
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
