/* Reads a fleet that is drawn as a grid. The first line that is drawn starts the grid and says
 * whether its rows have labels. Each line after it must be the next row, until the board is full.
 */
#include "protocol/config/internal.h"

#include <stdio.h>

/* ---- One row ---- */

#define WATER '.'
#define SEPARATORS ",;\t"
#define PADDING " \"'|:[]"

struct row {
    int count; /* includes the marks for which there is no room */
    unsigned char marks[LARGEST_SIDE];
    bool has_empty_fields;
};

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static void skip_any(struct text *rest, const char *set)
{
    while (is_one_of(text_peek(*rest), set) || odd_space_length(*rest) > 0)
        text_skip(rest, is_one_of(text_peek(*rest), set) ? 1 : odd_space_length(*rest));
}

/* Consumes a character. Water is O, W, zero or a sign, and UTF-8 starts its signs with C2, E2 or
 * F0. Any other character's mark is its last byte, in upper case. */
static unsigned char take_mark(struct text *rest)
{
    char first = ascii_upper(text_peek(*rest));
    unsigned char mark = (unsigned char)first;
    for (text_skip(rest, 1); (text_peek(*rest) & 0xC0) == 0x80 && mark > '~'; text_skip(rest, 1))
        mark = (unsigned char)text_peek(*rest);
    bool is_sign = mark <= '~' && !ascii_is_letter(first) && !ascii_is_digit(first);
    return is_sign || is_one_of(first, "OW0\xC2\xE2\xF0") ? WATER : mark;
}

static void add_mark(struct row *row, unsigned char mark)
{
    if (row->count < LARGEST_SIDE)
        row->marks[row->count] = mark;
    row->count++;
}

/* Is false unless each field is one letter or is empty. */
static bool split_fields(struct text rest, struct row *row)
{
    for (;; text_skip(&rest, 1)) {
        skip_any(&rest, PADDING);
        bool is_empty = rest.length == 0 || is_one_of(text_peek(rest), SEPARATORS);
        unsigned char mark = is_empty ? WATER : take_mark(&rest);
        if (!is_empty && mark == WATER)
            return false;
        add_mark(row, mark);
        skip_any(&rest, PADDING);
        if (!is_one_of(text_peek(rest), SEPARATORS))
            return rest.length == 0;
    }
}

/* A row either leaves its water as empty fields, or has a character for each cell. */
static struct row split_row(struct text rest)
{
    struct row row = {.has_empty_fields = true};
    if (split_fields(rest, &row))
        return row;
    row = (struct row){0};
    for (skip_any(&rest, PADDING SEPARATORS); rest.length > 0; skip_any(&rest, PADDING SEPARATORS))
        add_mark(&row, take_mark(&rest));
    return row;
}

/* ---- Labels ---- */

/* Labels count up from one of these. */
static const char first_labels[] = "A10";

static bool take_label(struct text *rest, char first, int index)
{
    char label[16];
    snprintf(label, sizeof label, first == 'A' ? "%c" : "%d",
             first == 'A' ? 'A' + index : first - '0' + index);
    skip_any(rest, PADDING SEPARATORS);
    if (!text_starts_with(*rest, label))
        return false;
    text_skip(rest, strlen(label));
    skip_any(rest, PADDING);
    text_skip(rest, is_one_of(text_peek(*rest), SEPARATORS));
    return true;
}

/* Returns the marks of the line as row number `index`. It has none if it lacks that row's label.
 * The line is read as written, since cleaning drops empty fields. */
static struct row row_of(const struct config_line *line, char first_label, int index)
{
    struct text whole = text_without_bom(line->written);
    struct text rest = text_take_until(&whole, '#');
    if (first_label != '\0' && !take_label(&rest, first_label, index))
        return (struct row){0};
    return split_row(rest);
}

/* Returns the label that the line has before a whole first row, or NUL. */
static char find_first_label(const struct parser *parser)
{
    const char *first = first_labels;
    while (*first != '\0' && row_of(&parser->line, *first, 0).count != parser->rules->columns)
        first++;
    return *first;
}

static bool is_column_labels(struct text text, int columns)
{
    for (const char *first = first_labels; *first != '\0'; first++) {
        struct text rest = text;
        int count = 0;
        while (count < columns && take_label(&rest, *first, count))
            count++;
        if (count == columns && rest.length == 0)
            return true;
    }
    return false;
}

/* One word may stand in the corner, before the labels. */
static bool has_column_labels(const struct parser *parser)
{
    struct text after_corner = parser->line.text;
    config_take_word(&after_corner);
    return is_column_labels(parser->line.text, parser->rules->columns) ||
           is_column_labels(after_corner, parser->rules->columns);
}

/* ---- Finding the grid ---- */

/* Tells a row from a title or from shots. Cells have digits, and in words one letter follows
 * another. Ships that touch look like a word, so a row of the board's width may be half such. */
static bool is_drawn(const struct parser *parser, const struct row *row)
{
    int changes = 0;
    for (int i = 1; i < row->count && i < LARGEST_SIDE; i++) {
        unsigned char before = row->marks[i - 1], mark = row->marks[i];
        if (mark >= '1' && mark <= '9')
            return false;
        changes += before >= 'A' && mark >= 'A' && before != mark;
    }
    return parser->line.text.length > 0 && parser->line.keyword == KEYWORD_NONE &&
           row->count >= SMALLEST_SIDE &&
           changes <= (row->count == parser->rules->columns ? row->count / 2 : 0);
}

/* Says whether the line is nothing but an empty field for each column. */
static bool is_empty_row(const struct parser *parser)
{
    return parser->line.text.length == 0 &&
           row_of(&parser->line, '\0', 0).count == parser->rules->columns;
}

/* Any client can send a file, so the search must be short however many lines that has. */
enum { SEARCHED_LINES = 200 };

struct drawn_grid config_find_grid(struct parser *parser, struct text text)
{
    struct config_line *line = &parser->line;
    struct drawn_grid grid = {0};
    int first_empty_row = 0;
    for (line->number = 0; text.length > 0 && line->number < SEARCHED_LINES;) {
        config_line_take(&text, line);
        if (first_empty_row == 0 && is_empty_row(parser))
            first_empty_row = line->number;
        if (line->text.length == 0)
            continue;
        grid.first_label = find_first_label(parser);
        struct row row = row_of(line, grid.first_label, 0);
        if (is_drawn(parser, &row)) {
            grid.has_empty_rows = row.has_empty_fields && grid.first_label == '\0';
            bool starts_empty = grid.has_empty_rows && first_empty_row != 0;
            grid.first_line = starts_empty ? first_empty_row : line->number;
            grid.has_sure_top = !starts_empty || grid.label_line != 0;
            return grid;
        }
        grid.label_line = has_column_labels(parser) ? line->number : 0;
        first_empty_row = 0;
    }
    return (struct drawn_grid){0};
}

/* ---- From marks to ships ---- */

/* A spare row and column stop each ship at the edge. */
struct drawing {
    char marks[LARGEST_SIDE + 1][LARGEST_SIDE + 1];
    int lines[LARGEST_SIDE];
};

struct drawn_ship {
    char letter;
    int length;
    struct location ends[2];
};

/* Rubs out the line of one letter that starts at `bow`, and returns it. */
static struct drawn_ship take_ship(struct drawing *drawing, struct location bow)
{
    struct drawn_ship ship = {drawing->marks[bow.row][bow.column], 0, {bow, bow}};
    bool is_across = drawing->marks[bow.row][bow.column + 1] == ship.letter;
    for (struct location at = bow; drawing->marks[at.row][at.column] == ship.letter;
         is_across ? at.column++ : at.row++) {
        drawing->marks[at.row][at.column] = WATER;
        ship.ends[1] = at;
        ship.length++;
    }
    return ship;
}

static bool has_letter(const struct drawing *drawing, char letter)
{
    return memchr(drawing->marks, letter, sizeof drawing->marks);
}

/* A ship is known by its length. Its letter decides only among ships of one length, so a ship with
 * another letter leaves alone those whose own letters are in the drawing. */
static int identify(const struct parser *parser, const struct drawn_ship *drawn,
                    const struct drawing *drawing)
{
    const char *letters = ship_letters(parser->rules);
    int found = NO_SHIP;
    for (int ship = 0; ship < parser->rules->ship_count; ship++) {
        if (parser->rules->lengths[ship] != drawn->length || parser->ship_lines[ship] != 0)
            continue;
        if (letters[ship] == drawn->letter)
            return ship;
        if (found == NO_SHIP ||
            (has_letter(drawing, letters[found]) && !has_letter(drawing, letters[ship])))
            found = ship;
    }
    return found;
}

static void place_drawn(struct parser *parser, const struct drawn_ship *drawn, int ship)
{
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

static void place_all(struct parser *parser, const struct drawing *drawing)
{
    const struct rules *rules = parser->rules;
    struct config_line *line = &parser->line;
    struct drawing left = *drawing;
    for (int i = 0; i < rules_squares(rules); i++) {
        struct location at = square_location(rules_square_numbered(rules, i));
        line->number = drawing->lines[at.row];
        if (left.marks[at.row][at.column] == WATER)
            continue;
        struct drawn_ship drawn = take_ship(&left, at);
        place_drawn(parser, &drawn, identify(parser, &drawn, drawing));
    }
    for (int ship = 0; ship < rules->ship_count && !parser->faulty; ship++) {
        if (parser->ship_lines[ship] == 0)
            config_fault(parser, line->bytes, "the grid has no %s; draw it as %d cells of %c",
                         ship_name(rules, ship), rules->lengths[ship], ship_letters(rules)[ship]);
    }
}

/* ---- Reading the grid ---- */

/* Is false, after a fault, if the current line is not row number `index`. */
static bool read_row(struct parser *parser, const struct drawn_grid *grid, int index, char *marks)
{
    const struct config_line *line = &parser->line;
    struct row row = row_of(line, grid->first_label, index);
    if (!config_check_latin(parser))
        return false;
    if (row.count == 0 && grid->first_label != '\0') {
        config_fault(parser, line->bytes,
                     "this row lacks its label, or has the wrong one; line %d has the label %c, "
                     "or else a mark too many",
                     grid->first_line, grid->first_label);
        return false;
    }
    if (row.count != parser->rules->columns) {
        config_fault(
            parser, line->bytes,
            "row %d of the grid has %d marks, but the board has %d columns; mark all of "
            "its water alike, give the board's size=, or start a title or a frame with '#'",
            index + 1, row.count, parser->rules->columns);
        return false;
    }
    for (int i = 0; i < row.count; i++) {
        if (row.marks[i] != WATER && (row.marks[i] < 'A' || row.marks[i] > 'Z')) {
            config_fault(parser, line->bytes,
                         "mark %d of this row is not a letter from A to Z; draw ships with "
                         "letters, and water with '.'",
                         i + 1);
            return false;
        }
        marks[i] = (char)row.marks[i];
    }
    return true;
}

/* A spreadsheet saves the blank rows around a grid just as it saves rows of water. Those below can
 * be told apart only if the grid's top is certain. */
static bool is_next_row(const struct parser *parser, const struct drawn_grid *grid, int index)
{
    const struct config_line *line = &parser->line;
    bool is_full = index >= parser->rules->rows;
    if (line->text.length == 0)
        return grid->has_empty_rows && is_empty_row(parser) && !(is_full && grid->has_sure_top);
    struct row row = row_of(line, grid->first_label, index);
    return is_full ? is_drawn(parser, &row) : line->keyword == KEYWORD_NONE;
}

bool config_read_grid(struct parser *parser, const struct drawn_grid *grid, struct text *rest)
{
    struct config_line *line = &parser->line;
    struct drawing drawing = {0};
    int rows = 0, last_line = line->number;
    for (struct text ahead = *rest; ahead.length > 0;) {
        config_line_take(&ahead, line);
        if (is_next_row(parser, grid, rows)) {
            if (rows < parser->rules->rows) {
                drawing.lines[rows] = line->number;
                if (!read_row(parser, grid, rows, drawing.marks[rows]))
                    return false;
            }
            rows++;
            last_line = line->number;
            *rest = ahead;
        } else if (line->text.length > 0) {
            break;
        }
    }
    line->number = last_line;
    if (rows != parser->rules->rows) {
        config_fault(parser, line->bytes,
                     "lines %d to %d are a grid of %d rows, but the board has %d; mend it or a "
                     "line next to it, label its rows, or give the board's size=",
                     grid->first_line, last_line, rows, parser->rules->rows);
        return false;
    }
    place_all(parser, &drawing);
    return true;
}
