/* Reads the computer's shots: single cells, runs such as A1-A10, and whole rows and columns. */
#include "protocol/config/internal.h"

#include <stdlib.h>

/* With a strategy to help it, the computer knows where it has fired. */
static bool passes_over_repeats(const struct parser *parser)
{
    return parser->keyword_lines[KEYWORD_ON] != 0 || parser->keyword_lines[KEYWORD_THEN] != 0;
}

static void add_shot(struct parser *parser, int square, const char *at)
{
    struct shot_list *shots = &parser->config->shots;
    if (squares_has(&parser->aimed_at, square)) {
        if (passes_over_repeats(parser))
            return;
        if (parser->listener->thorough) /* Naming the cell is slow, and runs make many. */
            config_warn(parser, at, "%s is a repeated shot, which wastes a turn",
                        config_name(parser, square).text);
    }
    squares_add(&parser->aimed_at, square);
    parser->shot_count++;
    if (shots->count < rules_squares(parser->rules))
        shots->squares[shots->count++] = (uint16_t)square;
}

/* Adds the squares after `from`, up to and including `to`. */
static void add_run(struct parser *parser, int from, int to, const char *at)
{
    int down = square_location(to).row - square_location(from).row;
    int across = square_location(to).column - square_location(from).column;
    if (down != 0 && across != 0 && abs(down) != abs(across)) {
        config_fault(parser, at,
                     "the run %s-%s is crooked; keep it in one row, one column or one diagonal",
                     config_name(parser, from).text, config_name(parser, to).text);
        return;
    }
    int steps = abs(down != 0 ? down : across);
    for (int step = 1; step <= steps; step++)
        add_shot(parser, from + (to - from) / steps * step, at);
}

static bool take_dash(struct text *rest)
{
    text_skip_blanks(rest);
    bool found = text_take(rest, '-');
    text_skip_blanks(rest);
    return found;
}

/* Reads a cell, and the runs that go on from it, as in A1-A10-J10. */
static void read_cells(struct parser *parser, struct text *rest)
{
    const char *at = rest->start;
    int from = 0, to = 0;
    bool has_start = config_take_square(parser, rest, &from);
    if (has_start)
        add_shot(parser, from, at);
    for (; take_dash(rest); from = to) {
        if (rest->length == 0) {
            config_fault(parser, at, "the run has no end; give both of its ends, as in A1-A10");
            return;
        }
        bool has_end = config_take_square(parser, rest, &to);
        if (has_start && has_end)
            add_run(parser, from, to, at);
        has_start = has_end;
    }
}

/* A row or a column. Either may be given by its letter or by its number. */
struct whole_line {
    bool is_row;
    uint64_t number; /* counted from 1 */
};

/* Consumes the likes of "row C" or "column 5", or else nothing. */
static bool take_whole_line(struct text *rest, struct whole_line *whole)
{
    struct text ahead = *rest;
    struct text word = text_take_letters(&ahead);
    whole->is_row = text_is(word, "row");
    if (!whole->is_row && !text_is(word, "column"))
        return false;
    config_skip_separators(&ahead);
    struct text name = {ahead.start, 0};
    for (; ascii_is_letter(text_peek(ahead)) || ascii_is_digit(text_peek(ahead)); name.length++)
        text_skip(&ahead, 1);
    if (name.length == 1 && ascii_is_letter(name.start[0]))
        whole->number = (uint64_t)ascii_upper(name.start[0]) - 'A' + 1;
    else if (!text_to_number(name, &whole->number))
        return false;
    *rest = ahead;
    return true;
}

static void add_whole_line(struct parser *parser, struct whole_line whole, const char *at)
{
    const struct rules *rules = parser->rules;
    unsigned count = whole.is_row ? rules->rows : rules->columns;
    const char *noun = whole.is_row ? "row" : "column";
    if (whole.number < 1 || whole.number > count) {
        config_fault(parser, at, "that %s is off the board, which has %u %ss", noun, count, noun);
        return;
    }
    int index = (int)whole.number - 1;
    for (int i = 0; i < (whole.is_row ? rules->columns : rules->rows); i++) {
        struct location cell = {whole.is_row ? index : i, whole.is_row ? i : index};
        add_shot(parser, square_at(cell), at);
    }
}

bool config_line_starts_with_run(const struct config_line *line)
{
    struct text rest = line->text;
    return take_whole_line(&rest, &(struct whole_line){0});
}

void config_read_shots(struct parser *parser)
{
    for (struct text rest = parser->line.text; rest.length > 0; cell_skip_separator(&rest)) {
        const char *at = rest.start;
        struct whole_line whole;
        if (take_whole_line(&rest, &whole))
            add_whole_line(parser, whole, at);
        else
            read_cells(parser, &rest);
    }
}

void config_check_shots_last(struct parser *parser)
{
    if (!parser->config->then && parser->shot_count < rules_squares(parser->rules))
        config_warn(parser, parser->line.bytes,
                    "the list has only %d of %d shots; when it runs out, the computer stops "
                    "firing, unless you add a line such as 'then hunter'",
                    parser->shot_count, rules_squares(parser->rules));
}
