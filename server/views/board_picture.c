#include "server/views/board_picture.h"

#include "protocol/wire/placing.h"

#define COLUMN_NUMBERS "   1  2  3  4  5  6  7  8  9 10"
#define SIDE_BY_SIDE "  %-38s%s"

/* One board's share of a line. */
struct half_line {
    char text[40];
};

/* With the codes of its colours. */
struct board_row {
    char text[256];
};

static struct board_row board_row(const struct reply *reply, const struct grid *grid,
                                  struct shot last, int row)
{
    struct board_row line = {{(char)('A' + row), ' '}};
    char *end = line.text + 2;
    for (int square = row * BOARD_SIDE; square < (row + 1) * BOARD_SIDE; square++) {
        bool latest = last.result != SHOT_NONE && last.square == square;
        end = put(end, reply_style(reply, grid_style(grid->marks[square])));
        *end++ = latest ? '[' : ' ';
        *end++ = grid->marks[square];
        *end++ = latest ? ']' : ' ';
    }
    put(end, reply_style(reply, STYLE_PLAIN));
    return line;
}

static struct half_line afloat_line(const struct board *board)
{
    struct half_line line = {"Afloat: none"};
    char *end = line.text + strlen("Afloat:");
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        const char entry[] = {' ', SHIP_LETTERS[ship], '(', (char)('0' + ship_length(ship)), ')'};
        if (board_afloat(board) & ship_bit(ship)) {
            memcpy(end, entry, sizeof entry);
            end += sizeof entry;
        }
    }
    return line;
}

void draw_two_boards(struct reply *reply, const struct drawn_board boards[2])
{
    struct grid left = grid_of(boards[0].board, boards[0].ships);
    struct grid right = grid_of(boards[1].board, boards[1].ships);
    reply_say(reply, "     %-38s%s", boards[0].title, boards[1].title);
    reply_say(reply, SIDE_BY_SIDE, COLUMN_NUMBERS, COLUMN_NUMBERS);
    for (int row = 0; row < BOARD_SIDE; row++) {
        struct board_row end = board_row(reply, &right, boards[1].board->last, row);
        reply_say(reply, "  %s      %.*s", board_row(reply, &left, boards[0].board->last, row).text,
                  (int)text_trim(text_of(end.text)).length, end.text);
    }
    reply_say(reply, SIDE_BY_SIDE,
              boards[0].footer ? boards[0].footer : afloat_line(boards[0].board).text,
              boards[1].footer ? boards[1].footer : afloat_line(boards[1].board).text);
    reply_say(reply, "  . water   o miss   x hit   ABFSM ship   abfsm ship hit   [ ] last shot");
}
