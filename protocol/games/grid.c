/* What the games share in showing themselves: a board as characters, and lists of cells. */
#include "protocol/games/game.h"

#include <stdio.h>

enum { WIDEST_WITH_BRACKETS = 24 };

const char *view_enemy(const struct view *view)
{
    if (view->record->rival != RIVAL_PLAYER)
        return "the computer";
    return view->enemy_name[0] != '\0' ? view->enemy_name : "the other player";
}

struct cell_list cell_list(const int *squares, int count, char separator)
{
    struct cell_list list = {""};
    char *end = list.text;
    for (int i = 0; i < count; i++) {
        if (i > 0)
            *end++ = separator;
        end = stpcpy(end, square_name(squares[i]).text);
    }
    return list;
}

void grid_start(struct grid *grid, const struct rules *rules)
{
    grid->rows = rules->rows;
    grid->columns = rules->columns;
    grid->marked = NO_SQUARE;
    memset(grid->marks, '.', (size_t)rules->rows * ROW_STRIDE);
}

void grid_write(struct reply *reply, const char *key, const struct grid *grid)
{
    reply_key(reply, key);
    for (size_t row = 0; row < (size_t)grid->rows; row++) {
        if (row > 0)
            buffer_add(&reply->out, "/");
        buffer_append(&reply->out, &grid->marks[row * ROW_STRIDE], (size_t)grid->columns);
    }
}

enum style grid_style(char mark)
{
    if (mark == '.' || mark == 'o')
        return mark == '.' ? STYLE_WATER : STYLE_MISS;
    return mark == ascii_upper(mark) ? STYLE_SHIP : STYLE_HIT;
}

static bool is_narrow(const struct grid *grid)
{
    return grid->columns > WIDEST_WITH_BRACKETS;
}

struct grid_line grid_numbers(const struct grid *grid, bool tens)
{
    struct grid_line line = {" ", 1};
    if (is_narrow(grid))
        line.text[line.width++] = ' ';
    for (int number = 1; number <= grid->columns && (is_narrow(grid) || !tens); number++) {
        char ten = (char)(number < 10 ? ' ' : '0' + number / 10);
        line.text[line.width++] = ' ';
        if (!is_narrow(grid) || tens)
            line.text[line.width++] = ten;
        if (!tens)
            line.text[line.width++] = (char)('0' + number % 10);
    }
    return line;
}

struct grid_line grid_row(const struct reply *reply, const struct grid *grid, int row,
                          mark_style *style_of)
{
    struct grid_line line = {{(char)('A' + row), ' '},
                             2 + grid->columns * (is_narrow(grid) ? 2 : 3)};
    char *end = line.text + 2;
    for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + grid->columns; square++) {
        bool is_marked = square == grid->marked;
        end = stpcpy(end, reply_style(reply, style_of(grid->marks[square])));
        *end++ = !is_marked ? ' ' : is_narrow(grid) ? '>' : '[';
        *end++ = grid->marks[square];
        if (!is_narrow(grid))
            *end++ = is_marked ? ']' : ' ';
    }
    stpcpy(end, reply_style(reply, STYLE_PLAIN));
    return line;
}

struct grid_part grid_part(const struct reply *reply, int rows)
{
    if (rows <= ROWS_IN_PART || reply->part_from == 0)
        return (struct grid_part){0, rows, rows > ROWS_IN_PART};
    int first = reply->part_from - 1;
    if (first > rows - ROWS_IN_PART)
        first = rows - ROWS_IN_PART;
    return (struct grid_part){first, first + ROWS_IN_PART, false};
}

void grid_say_parts(struct reply *reply, int rows)
{
    if (rows > ROWS_IN_PART)
        reply_say(reply,
                  "  To see rows A-%c, type: board a   %c-%c: board %c   all of them: board all",
                  'A' + ROWS_IN_PART - 1, 'A' + rows - ROWS_IN_PART, 'A' + rows - 1,
                  'a' + rows - ROWS_IN_PART);
}

static void draw_numbers(struct reply *reply, const struct grid *grid)
{
    if (is_narrow(grid))
        reply_say(reply, "  %s", grid_numbers(grid, true).text);
    reply_say(reply, "  %s", grid_numbers(grid, false).text);
}

void grid_draw(struct reply *reply, const struct grid *grid, mark_style *style_of)
{
    struct grid_part part = grid_part(reply, grid->rows);
    draw_numbers(reply, grid);
    for (int row = part.first; row < part.end; row++) {
        struct grid_line line = grid_row(reply, grid, row, style_of);
        reply_say(reply, "  %.*s", (int)text_trim(text_of(line.text)).length, line.text);
    }
    if (part.is_tall)
        draw_numbers(reply, grid);
    grid_say_parts(reply, grid->rows);
}
