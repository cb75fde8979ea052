#include "clients/play/board_layout.h"

#include "protocol/games/robots.h"

#include "clients/play/messages.h"

enum { NARROW_CELL = 2, WIDE_CELL = 3, FIELD_CELL_WIDTH = 6, FIELD_CELL_HEIGHT = 2 };
enum { FEWEST_LOG_LINES = 3, ROWS_BESIDE_LOG = 3 }; /* the rule, the prompt and the keys */

static int least(int one, int other)
{
    return one < other ? one : other;
}

/* A narrow cell borrows its closing bracket's place from the next. */
static int board_width(const struct rules *rules, int cell_width)
{
    return LABEL_WIDTH + rules->columns * cell_width + (cell_width == NARROW_CELL);
}

static void choose_cells(struct board_layout *layout, const struct rules *rules, int half)
{
    bool roomy = rules->kind == &robots_kind && board_width(rules, FIELD_CELL_WIDTH) < half &&
                 GRID_ROW + rules->rows * FIELD_CELL_HEIGHT <= RULE_ROW;
    layout->cell_height = roomy ? FIELD_CELL_HEIGHT : 1;
    layout->cell_width = roomy                                  ? FIELD_CELL_WIDTH
                         : board_width(rules, WIDE_CELL) < half ? WIDE_CELL
                                                                : NARROW_CELL;
    layout->one_board = board_width(rules, layout->cell_width) >= half;
}

static struct board_layout lay_out_across(const struct rules *rules, int width)
{
    struct board_layout layout = {0};
    int half = width / 2;
    choose_cells(&layout, rules, half);
    int taken = board_width(rules, layout.cell_width);
    layout.left[OWN_PANEL] = layout.one_board ? 1 : least(LEFT_PANEL, half - taken);
    layout.left[TARGET_PANEL] = layout.left[OWN_PANEL] + (layout.one_board ? 0 : half);
    layout.side_column = layout.left[OWN_PANEL] + taken + 2;
    layout.names_ships =
        rules->ship_count <= 2 * NAMED_FLEET_ROWS && rules->lengths[0] <= LONGEST_BAR;
    layout.ship_width =
        rules->lengths[0] < LONGEST_BAR ? (int)sizeof "A sunk" : (int)sizeof "A 10/26";
    layout.ships_across = (half - LEFT_PANEL) / layout.ship_width;
    return layout;
}

static int rows_under_board(const struct board_layout *layout, const struct rules *rules)
{
    if (layout->one_board)
        return 0;
    return layout->names_ships ? least(rules->ship_count, NAMED_FLEET_ROWS)
                               : (rules->ship_count - 1) / layout->ships_across + 1;
}

/* The row after the boards and the fleets, if nothing scrolls. */
static int end_row(const struct board_layout *layout, const struct rules *rules)
{
    int end = GRID_ROW + rules->rows * layout->cell_height + rows_under_board(layout, rules);
    return layout->one_board && GRID_ROW + rules->ship_count > end ? GRID_ROW + rules->ship_count
                                                                   : end;
}

struct board_layout board_layout_for(const struct rules *rules, int width, int height)
{
    struct board_layout layout = lay_out_across(rules, width);
    int highest = height - ROWS_BESIDE_LOG - MESSAGE_LINES, end = end_row(&layout, rules);
    layout.rule_row =
        end < highest ? highest : least(end, height - ROWS_BESIDE_LOG - FEWEST_LOG_LINES);
    layout.rows_shown =
        least(rules->rows, layout.rule_row - GRID_ROW - rows_under_board(&layout, rules));
    return layout;
}

int board_layout_full_width(const struct rules *rules)
{
    return 2 * (board_width(rules, WIDE_CELL) + 1);
}

int board_layout_full_height(const struct rules *rules, int width)
{
    struct board_layout layout = lay_out_across(rules, width);
    return end_row(&layout, rules) + ROWS_BESIDE_LOG + MESSAGE_LINES;
}
