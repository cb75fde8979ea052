#include "server/views/grid.h"

#include "protocol/wire/ship_names.h"

enum { WIDEST_WITH_BRACKETS = 24 };

void grid_start(struct grid *grid, const struct rules *rules)
{
    grid->rows = rules->rows;
    grid->columns = rules->columns;
    grid->marked = NO_SQUARE;
    memset(grid->marks, '.', (size_t)rules->rows * ROW_STRIDE);
}

static void mark_ship(struct grid *grid, const struct rules *rules, const struct board *board,
                      int ship, enum ships_are ships)
{
    struct position position = board->fleet.positions[ship];
    char letter = ship_letters(rules)[ship];
    bool is_known = ships == SHIPS_SHOWN || rules->tell == TELL_SHIP ||
                    (rules->tell == TELL_CELLS && !(board->afloat & ship_bit(ship)));
    for (int i = 0; position_heading(position) != UNPLACED && i < rules->lengths[ship]; i++) {
        char *mark = &grid->marks[position_square(position, i)];
        if (*mark == 'o')
            *mark = is_known ? ascii_lower(letter) : 'x';
        else if (ships == SHIPS_SHOWN)
            *mark = letter;
    }
}

void grid_of(struct grid *grid, const struct rules *rules, const struct board *board,
             enum ships_are ships)
{
    grid_start(grid, rules);
    for (int row = 0; row < rules->rows; row++) {
        for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + rules->columns; square++) {
            if (board_was_fired_at(board, rules, square))
                grid->marks[square] = 'o';
        }
    }
    for (int ship = 0; ship < rules->ship_count; ship++)
        mark_ship(grid, rules, board, ship, ships);
    if (board->last.result != SHOT_NONE)
        grid->marked = board->last.square;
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
                          enum style (*style_of)(char mark))
{
    struct grid_line line = {{(char)('A' + row), ' '},
                             2 + grid->columns * (is_narrow(grid) ? 2 : 3)};
    char *end = line.text + 2;
    for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + grid->columns; square++) {
        bool is_marked = square == grid->marked;
        end = put(end, reply_style(reply, style_of(grid->marks[square])));
        *end++ = !is_marked ? ' ' : is_narrow(grid) ? '>' : '[';
        *end++ = grid->marks[square];
        if (!is_narrow(grid))
            *end++ = is_marked ? ']' : ' ';
    }
    put(end, reply_style(reply, STYLE_PLAIN));
    return line;
}

void grid_draw(struct reply *reply, const struct grid *grid, enum style (*style_of)(char mark))
{
    if (is_narrow(grid))
        reply_say(reply, "  %s", grid_numbers(grid, true).text);
    reply_say(reply, "  %s", grid_numbers(grid, false).text);
    for (int row = 0; row < grid->rows; row++) {
        struct grid_line line = grid_row(reply, grid, row, style_of);
        reply_say(reply, "  %.*s", (int)text_trim(text_of(line.text)).length, line.text);
    }
}
