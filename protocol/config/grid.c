/* Reads a fleet that is drawn as a grid. A row has a mark for each cell: a letter for a ship, and
 * for water an O, a W, a zero, any sign or an empty field. A straight line of one letter is a ship.
 */
#include "protocol/config/internal.h"

#include <stdio.h>

#define WATER '.'

/* ---- One row ---- */

/* A line that has more marks than there is room for is no row. */
struct row {
    int count;
    char marks[LARGEST_SIDE];
};

/* The line as written, without its comment. It keeps its tabs, which may end empty fields. */
static struct text drawn_part(const struct config_line *line)
{
    struct text rest = text_without_bom(line->written);
    return text_take_until(&rest, '#');
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* Consumes blanks, and the quotes and brackets that programs put around cells. */
static void skip_padding(struct text *rest, const char *separators)
{
    for (size_t length = 1; length > 0; text_skip(rest, length)) {
        char c = text_peek(*rest);
        length = (unsigned char)c > '~' ? odd_space_length(*rest)
                                        : is_one_of(c, " \"'[]{}") || is_one_of(c, separators);
    }
}

#define SEPARATORS ",;\t|:"

/* Consumes a character, and returns its mark. A digit other than zero has none, which is NUL. */
static char take_mark(struct text *rest)
{
    char c = ascii_upper(text_peek(*rest));
    text_skip(rest, 1);
    while ((unsigned char)c >= 0xC0 && ((unsigned char)text_peek(*rest) & 0xC0U) == 0x80)
        text_skip(rest, 1);
    if (ascii_is_digit(c) && c != '0')
        return '\0';
    return ascii_is_letter(c) && c != 'O' && c != 'W' ? c : WATER;
}

/* Consumes a letter or a number. */
static bool take_label(struct text *rest)
{
    char first = text_peek(*rest);
    if (!ascii_is_letter(first) && !ascii_is_digit(first))
        return false;
    text_skip(rest, 1);
    if (ascii_is_digit(first) && ascii_is_digit(text_peek(*rest)))
        text_skip(rest, 1);
    return true;
}

static bool add_mark(struct row *row, char mark)
{
    if (mark == '\0' || row->count == LARGEST_SIDE)
        return false;
    row->marks[row->count++] = mark;
    return true;
}

static bool split_characters(struct text rest, bool has_label, struct row *row)
{
    skip_padding(&rest, SEPARATORS);
    if (has_label && !take_label(&rest))
        return false;
    for (skip_padding(&rest, SEPARATORS); rest.length > 0; skip_padding(&rest, SEPARATORS)) {
        if (!add_mark(row, take_mark(&rest)))
            return false;
    }
    return true;
}

static bool take_separator(struct text *rest)
{
    skip_padding(rest, "");
    bool found = is_one_of(text_peek(*rest), SEPARATORS);
    text_skip(rest, found);
    skip_padding(rest, "");
    return found;
}

/* Bars at the ends of a row are its frame, and end no field. */
static bool split_fields(struct text rest, bool has_label, struct row *row)
{
    struct text framed = text_trim(rest);
    if (framed.length > 0 && framed.start[framed.length - 1] == '|') {
        rest = (struct text){framed.start, framed.length - 1};
        text_take(&rest, '|');
    }
    skip_padding(&rest, "");
    if (has_label && !(take_label(&rest) && take_separator(&rest)))
        return false;
    do {
        bool is_empty = rest.length == 0 || is_one_of(text_peek(rest), SEPARATORS);
        if (!add_mark(row, is_empty ? WATER : take_mark(&rest)))
            return false;
    } while (take_separator(&rest));
    return rest.length == 0;
}

/* Words are told from rows by this: a row has water, or a ship that lies along it. */
static bool split_row(const struct drawn_grid *grid, const struct config_line *line,
                      struct row *row)
{
    *row = (struct row){0};
    if (line->keyword != KEYWORD_NONE || config_line_starts_with_run(line) ||
        !(grid->has_fields ? split_fields : split_characters)(drawn_part(line), grid->has_labels,
                                                              row))
        return false;
    bool is_drawn = false;
    for (int i = 0; i < row->count; i++)
        is_drawn |= row->marks[i] == WATER || (i > 0 && row->marks[i] == row->marks[i - 1]);
    return is_drawn && row->count >= SMALLEST_SIDE;
}

static bool has_ship(const struct row *row)
{
    for (int i = 0; i < row->count; i++) {
        if (row->marks[i] != WATER)
            return true;
    }
    return false;
}

/* ---- The lines around the rows ---- */

/* A rule is a line such as +---+---+ or |---|---|. Dashes alone are a row of water. */
static bool is_rule(struct text text)
{
    bool has_joint = false;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_one_of(text.start[i], "+=-|: "))
            return false;
        has_joint |= is_one_of(text.start[i], "+=") ||
                     (i >= 4 && i + 1 < text.length && memcmp(text.start + i - 2, "--|", 3) == 0);
    }
    return has_joint;
}

static bool is_filler(const struct config_line *line)
{
    struct text drawn = drawn_part(line);
    skip_padding(&drawn, "");
    return drawn.length == 0 || is_rule(drawn);
}

/* Says whether the line ends in a label for each column, counting up from `first`, which is 'A', 1
 * or 0. Anything may stand in the corner before them. */
static bool counts_up(struct text line, int columns, int first)
{
    for (int label = first + columns - 1; label >= first; label--) {
        char name[16];
        size_t length = (size_t)snprintf(name, sizeof name, first == 'A' ? "%c" : "%d", label);
        while (line.length > 0 && is_one_of(line.start[line.length - 1], " '[]" SEPARATORS))
            line.length--;
        if (line.length < length ||
            !text_is((struct text){line.start + line.length - length, length}, name))
            return false;
        line.length -= length;
    }
    return true;
}

static bool has_column_labels(const struct parser *parser)
{
    struct text text = parser->line.text;
    int columns = parser->rules->columns;
    return counts_up(text, columns, 'A') || counts_up(text, columns, 1) ||
           counts_up(text, columns, 0);
}

/* ---- Finding the grid ---- */

/* Any client can send a file, so the search must be short however many lines that has. */
enum { SEARCHED_LINES = 200 };

static int likeness(const struct drawn_grid *grid, const struct rules *rules)
{
    int fits = (grid->columns == rules->columns) + (grid->rows == rules->rows);
    return grid->rows < 3 || !grid->has_ship ? 0 : fits * CONFIG_SIZE_LIMIT + grid->rows;
}

static void keep_likelier(const struct parser *parser, const struct drawn_grid *grid,
                          struct drawn_grid *best)
{
    if (likeness(grid, parser->rules) > likeness(best, parser->rules))
        *best = *grid;
}

/* A spreadsheet saves the empty rows below a grid just as it saves rows of water. They can be told
 * apart only if the grid's top is certain. */
static bool is_below(const struct parser *parser, const struct drawn_grid *grid, bool has_sure_top)
{
    return parser->line.text.length == 0 && grid->rows == parser->rules->rows && has_sure_top;
}

/* Goes through each run of rows that are equally long, and keeps the likeliest. */
static void search(struct parser *parser, struct text text, struct drawn_grid form,
                   struct drawn_grid *best)
{
    struct config_line *line = &parser->line;
    struct drawn_grid run = form;
    bool has_sure_top = false;
    int label_line = 0;
    for (line->number = 0; text.length > 0 && line->number < SEARCHED_LINES;) {
        struct text here = text;
        config_line_take(&text, line);
        if (is_filler(line) || is_below(parser, &run, has_sure_top))
            continue;
        struct row row;
        bool is_labels = has_column_labels(parser);
        if (is_labels || !split_row(&form, line, &row)) {
            keep_likelier(parser, &run, best);
            run = form;
            label_line = is_labels ? line->number : 0;
            continue;
        }
        if (run.rows == 0 || row.count != run.columns) {
            keep_likelier(parser, &run, best);
            run = (struct drawn_grid){here,
                                      line->number,
                                      .label_line = label_line,
                                      .columns = row.count,
                                      .has_labels = form.has_labels,
                                      .has_fields = form.has_fields};
            has_sure_top = label_line != 0 || line->text.length > 0;
            label_line = 0;
        }
        run.rows++;
        run.last_line = line->number;
        run.has_ship |= has_ship(&row);
    }
    keep_likelier(parser, &run, best);
}

struct drawn_grid config_find_grid(struct parser *parser, struct text text)
{
    struct drawn_grid best = {0};
    for (unsigned form = 0; form < 4; form++)
        search(parser, text, (struct drawn_grid){.has_labels = form & 1U, .has_fields = form & 2U},
               &best);
    return best;
}

bool config_grid_has_line(const struct drawn_grid *grid, const struct config_line *line)
{
    int top = grid->label_line != 0 ? grid->label_line : grid->first_line;
    return grid->first_line != 0 &&
           ((line->number >= top && line->number <= grid->last_line) || is_filler(line));
}

/* ---- From marks to ships ---- */

struct drawing {
    struct row rows[LARGEST_SIDE];
    int lines[LARGEST_SIDE];
};

static char mark_at(const struct drawing *drawing, int row, int column)
{
    return row < LARGEST_SIDE && column < LARGEST_SIDE ? drawing->rows[row].marks[column] : '\0';
}

struct drawn_ship {
    char letter;
    int length;
    struct location ends[2];
};

/* Rubs out the line of one letter that starts at `bow`, and returns it. */
static struct drawn_ship take_ship(struct drawing *drawing, struct location bow)
{
    struct drawn_ship ship = {mark_at(drawing, bow.row, bow.column), 0, {bow, bow}};
    bool is_across = mark_at(drawing, bow.row, bow.column + 1) == ship.letter;
    for (struct location at = bow; mark_at(drawing, at.row, at.column) == ship.letter;
         is_across ? at.column++ : at.row++) {
        drawing->rows[at.row].marks[at.column] = WATER;
        ship.ends[1] = at;
        ship.length++;
    }
    return ship;
}

/* A ship is known by its length. Its letter decides only among ships of one length, so a ship with
 * another letter leaves alone those whose own letters are in the drawing. */
static int identify(const struct parser *parser, const struct drawn_ship *drawn, const char *used)
{
    int found = NO_SHIP;
    for (int ship = 0; ship < parser->rules->ship_count; ship++) {
        const char *letters = ship_letters(parser->rules);
        if (parser->rules->lengths[ship] != drawn->length || parser->ship_lines[ship] != 0)
            continue;
        if (letters[ship] == drawn->letter)
            return ship;
        if (found == NO_SHIP || (strchr(used, letters[found]) && !strchr(used, letters[ship])))
            found = ship;
    }
    return found;
}

static void place_drawn(struct parser *parser, const struct drawn_ship *drawn, const char *used)
{
    int ship = identify(parser, drawn, used);
    struct placement placement = {.cells = {drawn->ends[0], drawn->ends[1]},
                                  .cell_count = drawn->length == 1 ? 1 : 2};
    struct refusal why;
    if (ship == NO_SHIP) {
        config_fault(parser, parser->line.bytes,
                     "the %c at %s has length %d, and no ship of that length is left; draw each as "
                     "a straight line, and give ships that touch different letters",
                     drawn->letter, config_name(parser, square_at(drawn->ends[0])).text,
                     drawn->length);
        return;
    }
    parser->ship_lines[ship] = parser->line.number;
    if (!place_ship(parser->rules, &parser->config->fleet, ship, &placement, &why))
        config_fault(parser, parser->line.bytes, "%s", why.sentence);
}

static void place_all(struct parser *parser, struct drawing *drawing)
{
    const struct rules *rules = parser->rules;
    char used['Z' - 'A' + 3] = "";
    for (int i = 0; i < rules_squares(rules); i++) {
        char mark = mark_at(drawing, i / rules->columns, i % rules->columns);
        if (!strchr(used, mark))
            used[strlen(used)] = mark;
    }
    for (int i = 0; i < rules_squares(rules); i++) {
        struct location at = square_location(rules_square_numbered(rules, i));
        if (mark_at(drawing, at.row, at.column) == WATER)
            continue;
        struct drawn_ship drawn = take_ship(drawing, at);
        parser->line.number = drawing->lines[at.row];
        place_drawn(parser, &drawn, used);
    }
}

void config_read_grid(struct parser *parser, const struct drawn_grid *grid)
{
    const struct rules *rules = parser->rules;
    struct config_line *line = &parser->line;
    if (grid->rows != rules->rows || grid->columns != rules->columns) {
        config_fault(
            parser, line->bytes,
            "lines %d to %d are a grid of %d rows of %d cells, but the board has %d of %d; "
            "mend it or a line next to it, label its rows, or give the board's size=",
            grid->first_line, grid->last_line, grid->rows, grid->columns, rules->rows,
            rules->columns);
        return;
    }
    struct drawing drawing = {0};
    struct text rest = grid->text;
    line->number = grid->first_line - 1;
    for (int row = 0; row < grid->rows;) {
        config_line_take(&rest, line);
        drawing.lines[row] = line->number;
        row += !is_filler(line) && split_row(grid, line, &drawing.rows[row]);
    }
    place_all(parser, &drawing);
    line->number = grid->last_line;
    for (int ship = 0; ship < rules->ship_count && !parser->faulty; ship++) {
        if (parser->ship_lines[ship] == 0)
            config_fault(parser, line->bytes, "the grid has no %s; draw it as %d cells of %c",
                         ship_name(rules, ship), rules->lengths[ship], ship_letters(rules)[ship]);
    }
}
