#include "clients/play/fleet_list.h"

#include "clients/common/canvas.h"

enum { NAMED_WIDTH = 19 };

static int hits_on(const struct chart *chart, char letter)
{
    int hits = 0;
    for (int row = 0; row < LARGEST_SIDE; row++) {
        for (int column = 0; column < LARGEST_SIDE; column++)
            hits += chart->at[row][column] == ascii_lower(letter);
    }
    return hits;
}

static void draw_state(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    bool own = panel == OWN_PANEL, unplaced = own && (view->unplaced & ship_bit(ship));
    int length = view->rules.lengths[ship];
    int hits = hits_on(own ? &view->own : &view->target, ship_letters(&view->rules)[ship]);
    if (unplaced && length > LONGEST_BAR)
        canvas_put(y, x, LOOK_PLAIN, "-/%d", length);
    else if (unplaced)
        canvas_put(y, x, LOOK_PLAIN, "%.*s", length, "-----");
    else if (!((own ? view->afloat : view->enemy_afloat) & ship_bit(ship)))
        canvas_put(y, x, LOOK_BAD, "sunk");
    else if (length > LONGEST_BAR)
        canvas_put(y, x, hits > 0 ? LOOK_BAD : LOOK_GOOD, "%d/%d", length - hits, length);
    else
        canvas_put(y, canvas_put(y, x, LOOK_GOOD, "%.*s", length - hits, "#####"), LOOK_BAD, "%.*s",
                   hits, "XXXXX");
}

static void draw_lettered(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    x = canvas_put(y, x, LOOK_PLAIN, "%c ", ship_letters(&view->rules)[ship]);
    draw_state(view, panel, ship, y, x);
}

static void draw_named(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    x = canvas_put(y, x, LOOK_PLAIN, "%-*s", ship < NAMED_FLEET_ROWS ? 11 : 12,
                   ship_keyword(&view->rules, ship));
    draw_state(view, panel, ship, y, x);
}

void fleet_list_draw(const struct game_view *view, const struct board_layout *layout,
                     enum panel panel)
{
    int top = GRID_ROW + layout->rows_shown, left = layout->left[panel];
    int side = layout->side_column + (int)panel * SIDE_LIST_WIDTH;
    if (layout->one_board)
        canvas_put(GRID_ROW - 1, side, LOOK_HEADING, "%s", panel == OWN_PANEL ? "Yours" : "Enemy");
    for (int ship = 0; ship < view->rules.ship_count; ship++) {
        if (layout->one_board)
            draw_lettered(view, panel, ship, GRID_ROW + ship, side);
        else if (layout->names_ships)
            draw_named(view, panel, ship, top + ship % NAMED_FLEET_ROWS,
                       left + ship / NAMED_FLEET_ROWS * NAMED_WIDTH);
        else
            draw_lettered(view, panel, ship, top + ship / layout->ships_across,
                          left + ship % layout->ships_across * layout->ship_width);
    }
}
