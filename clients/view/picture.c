/* The one drawing of a board. It goes on the canvas or on a sheet of plain text. */
#include "clients/view/view.h"

static struct glyph glyph_of(char mark, bool names_hits)
{
    enum style style = grid_style(mark);
    if (style == STYLE_HIT)
        return (struct glyph){.look = LOOK_HIT, .mark = names_hits && mark != 'x' ? mark : 'X'};
    enum look look = style == STYLE_WATER  ? LOOK_WATER
                     : style == STYLE_MISS ? LOOK_MISS
                                           : LOOK_SHIP;
    return (struct glyph){.look = look, .mark = mark};
}

void picture_start(struct picture *picture, const struct known_board *board, bool names_hits)
{
    *picture = (struct picture){.rows = board->rules.rows, .columns = board->rules.columns};
    for (int index = 0; index < rules_squares(&board->rules); index++) {
        int square = rules_square_numbered(&board->rules, index);
        picture->cells[square] = glyph_of(known_board_mark(board, square), names_hits);
    }
}

/* ---- Laying it out ---- */

struct sheet_of_text {
    char lines[1 + LARGEST_SIDE][LETTERS_WIDTH + LARGEST_SIDE * TEXT_CELL_WIDTH];
};

struct drawing {
    const struct picture *picture;
    struct picture_place place;
    struct sheet_of_text *sheet; /* It is NULL for the canvas. */
};

static void put(const struct drawing *drawing, int y, int x, enum look look, char character)
{
    if (drawing->sheet)
        drawing->sheet->lines[y][x] = character;
    else if (character == '.')
        canvas_put(y, x, look, "%s", canvas_dot());
    else
        canvas_put(y, x, look, "%c", character);
}

/* These two give the place of a cell's mark. */
static int mark_y(struct picture_place place, int row)
{
    return place.y + (row - place.first_row) * place.cell_height +
           (place.cell_height - place.gap - 1) / 2;
}

static int mark_x(struct picture_place place, int column)
{
    return place.x + column * place.cell_width + (place.cell_width - place.gap) / 2;
}

/* In narrow cells, the numbers would run together. */
static bool is_numbered(int cell_width, int number)
{
    if (cell_width == 1)
        return number == 1 || number % 5 == 0;
    return cell_width > 2 || number < 10 || number % 2 == 1;
}

static void draw_numbers(const struct drawing *drawing)
{
    struct picture_place place = drawing->place;
    for (int number = 1; number <= drawing->picture->columns; number++) {
        int x = mark_x(place, number - 1);
        if (place.cell_width == 2 && number == 10 && number == drawing->picture->columns)
            x++; /* A last 10 has room to its right. */
        else if (!is_numbered(place.cell_width, number))
            continue;
        if (number >= 10)
            put(drawing, place.y - 1, x - 1, LOOK_PLAIN, (char)('0' + number / 10));
        put(drawing, place.y - 1, x, LOOK_PLAIN, (char)('0' + number % 10));
    }
}

static void draw_cell(const struct drawing *drawing, struct location cell)
{
    struct picture_place place = drawing->place;
    struct glyph glyph = drawing->picture->cells[square_at(cell)];
    int height = place.cell_height - place.gap;
    int top = place.y + (cell.row - place.first_row) * place.cell_height;
    int left = place.x + cell.column * place.cell_width;
    /* One letter in a big cell cannot be seen from the back of a room. */
    enum look look = glyph.look == LOOK_MISS && height > 1 ? LOOK_BIG_MISS : glyph.look;
    for (int y = top; y < top + height; y++) {
        for (int x = left; x < left + place.cell_width - place.gap; x++)
            put(drawing, y, x, look, ' ');
    }
    put(drawing, mark_y(place, cell.row), mark_x(place, cell.column), look, glyph.mark);
}

static void draw_brackets(const struct drawing *drawing, int row, enum brackets brackets,
                          const char *pair)
{
    int y = mark_y(drawing->place, row);
    for (struct location cell = {row, 0}; cell.column < drawing->picture->columns; cell.column++) {
        struct glyph glyph = drawing->picture->cells[square_at(cell)];
        if (glyph.brackets != brackets)
            continue;
        put(drawing, y, mark_x(drawing->place, cell.column) - 1, glyph.look, pair[0]);
        put(drawing, y, mark_x(drawing->place, cell.column) + 1, glyph.look, pair[1]);
    }
}

/* Narrow cells share their brackets' places, so the square ones of a cursor are drawn last. */
static void draw(const struct drawing *drawing)
{
    struct picture_place place = drawing->place;
    draw_numbers(drawing);
    for (int row = place.first_row;
         row < place.first_row + place.rows_shown && row < drawing->picture->rows; row++) {
        put(drawing, mark_y(place, row), place.x - LETTERS_WIDTH, LOOK_PLAIN, (char)('A' + row));
        for (int column = 0; column < drawing->picture->columns; column++)
            draw_cell(drawing, (struct location){row, column});
        draw_brackets(drawing, row, ROUND_BRACKETS, "()");
        draw_brackets(drawing, row, SQUARE_BRACKETS, "[]");
    }
}

void picture_draw(const struct picture *picture, struct picture_place place)
{
    draw(&(struct drawing){picture, place, NULL});
}

void picture_add_text(struct buffer *out, const struct picture *picture)
{
    struct sheet_of_text sheet;
    memset(&sheet, ' ', sizeof sheet);
    struct picture_place place = {.y = 1,
                                  .x = LETTERS_WIDTH,
                                  .cell_height = 1,
                                  .cell_width = TEXT_CELL_WIDTH,
                                  .rows_shown = picture->rows};
    draw(&(struct drawing){picture, place, &sheet});
    for (int y = 0; y <= picture->rows; y++)
        buffer_printf(out, "%.*s\n", LETTERS_WIDTH + picture->columns * TEXT_CELL_WIDTH,
                      sheet.lines[y]);
}

bool picture_find_cell(const struct rules *rules, struct picture_place place, int y, int x,
                       struct location *cell)
{
    int row = (y - place.y) / place.cell_height;
    *cell = (struct location){place.first_row + row, (x - place.x) / place.cell_width};
    return y >= place.y && x >= place.x && row < place.rows_shown && rules_have(rules, *cell);
}
