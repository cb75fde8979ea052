#include "protocol/wire/config.h"

#include "protocol/wire/placing.h"

#include <stdarg.h>
#include <stdio.h>

struct parser {
    struct config *config;
    const struct config_listener *listener;
    const char *line_start;
    int line;
    int ship_lines[SHIP_COUNT]; /* where each was given, rightly or not; 0 if not yet */
    int last_ship_line;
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
    if (squares_has(parser->aimed_at, square))
        note(parser, WARNING, at, "%s is a repeated shot, which wastes a turn",
             square_name(square).text);
    squares_add(&parser->aimed_at, square);
    parser->shot_count++;
    if (shots->count < BOARD_SQUARES)
        shots->squares[shots->count++] = (uint8_t)square;
}

static void read_shots(struct parser *parser, struct text rest)
{
    while (rest.length > 0) {
        const char *at = rest.start;
        struct refusal why;
        struct cell cell;
        int square = 0;
        if (!cell_take(&rest, &cell)) {
            refuse_as_cell(rest, &why);
            note(parser, FAULT, at, "%s", why.sentence);
            text_take_word(&rest);
        } else if (aim_at(cell, &square, &why)) {
            add_shot(parser, square, at);
        } else {
            note(parser, FAULT, at, "%s", why.sentence);
        }
        cell_skip_separator(&rest);
    }
}

static const char *place_of_fault(const struct placement *placement, enum error_code code)
{
    if (code == ERR_UNKNOWN_SHIP)
        return placement->ship_word.start;
    for (int i = 0; i < placement->cell_count && i < PLACEMENT_CELL_LIMIT; i++) {
        if (!location_within(cell_location(placement->cells[i]), BOARD_SIDE))
            return placement->written_at[i];
    }
    return placement->written_at[0];
}

static void read_ship(struct parser *parser, struct text line)
{
    struct placement placement = {.ship = UNKNOWN_SHIP};
    struct refusal why;
    struct text rest = line;
    bool well_formed = placement_parse(&rest, &placement, &why);
    int ship = placement.ship;
    parser->last_ship_line = parser->line;
    if (ship != UNKNOWN_SHIP && parser->ship_lines[ship] != 0) {
        note(parser, FAULT, line.start, "the %s (%c) is given twice; it is already on line %d",
             ship_name(ship), SHIP_LETTERS[ship], parser->ship_lines[ship]);
        return;
    }
    if (ship != UNKNOWN_SHIP)
        parser->ship_lines[ship] = parser->line;
    if (!well_formed && ship == UNKNOWN_SHIP)
        note(parser, FAULT, line.start,
             "'%s' is neither a ship nor a shot; start a comment with '#'", text_quote(line).text);
    else if (!well_formed)
        note(parser, FAULT, rest.start, "%s", why.sentence);
    else if (!place_ship(&parser->config->fleet, &placement, &why))
        note(parser, FAULT, place_of_fault(&placement, why.code), "%s", why.sentence);
}

static void read_line(struct parser *parser, struct text line)
{
    parser->line++;
    parser->line_start = line.start;
    text_skip_byte_order_mark(&line); /* files that were joined end to end have several */
    line = text_without_comment(line);
    struct text ahead = line;
    struct cell cell;
    if (ascii_is_letter(text_peek(line)) && !cell_take(&ahead, &cell))
        read_ship(parser, line);
    else
        read_shots(parser, line);
}

/* A missing ship has no line of its own, so it is reported where it could be added. */
static void check_fleet_is_whole(struct parser *parser)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (parser->ship_lines[ship] != 0)
            continue;
        parser->line = parser->last_ship_line + 1;
        if (parser->last_ship_line == 0) {
            note(parser, FAULT, parser->line_start,
                 "the file is empty, or all five ships are missing; give A, B, F, S and M a line "
                 "each, such as M (F,5) (E,5)");
            return;
        }
        note(parser, FAULT, parser->line_start,
             "the %s (%c) is missing; add a line with %c and its %d cells", ship_name(ship),
             SHIP_LETTERS[ship], SHIP_LETTERS[ship], ship_length(ship));
    }
}

bool config_parse(struct text text, struct config *config, const struct config_listener *listener)
{
    *config = (struct config){0};
    text_skip_byte_order_mark(&text);
    struct parser parser = {.config = config, .listener = listener, .line_start = text.start};
    if (memchr(text.start, '\0', text.length)) {
        parser.line = 1;
        note(&parser, FAULT, text.start,
             "the file has NUL bytes, so it is UTF-16 or not text; save it as UTF-8 or ASCII");
        return false;
    }
    while (text.length > 0 && !has_heard_enough(&parser))
        read_line(&parser, text_take_line(&text));
    check_fleet_is_whole(&parser);
    if (!parser.faulty && parser.shot_count < BOARD_SQUARES)
        note(&parser, WARNING, parser.line_start,
             "the list has only %d of %d shots; when it runs out, the computer stops firing",
             parser.shot_count, BOARD_SQUARES);
    return !parser.faulty;
}
