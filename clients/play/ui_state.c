#include "clients/play/ui_state.h"

bool fleet_can_move(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    return view->kind == PLAY_BATTLESHIP && view->shots == 0 && !state_is_over(view->state) &&
           ui->client.action != ASK_FIRE && !is_practice(view);
}

int held_ship(const struct ui *ui)
{
    if (!fleet_can_move(ui))
        return NO_SHIP;
    return ui->picked != NO_SHIP ? ui->picked : first_ship_of(ui->client.game.view.unplaced);
}

int ship_in_the_way(const struct ui *ui, struct location cell)
{
    static const struct location steps[] = {{0, 0}, {0, 1},  {1, 0},  {0, -1}, {-1, 0},
                                            {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    static const int steps_barred[TOUCH_COUNT] = {
        [TOUCH_YES] = 1, [TOUCH_CORNERS] = 5, [TOUCH_NO] = 9};
    const struct game_view *view = &ui->client.game.view;
    for (int i = 0; i < steps_barred[view->rules.touch]; i++) {
        struct location near = {cell.row + steps[i].row, cell.column + steps[i].column};
        if (!is_on_board(&view->rules, near))
            continue;
        int ship = ship_find(&view->rules, (struct text){&view->own.at[near.row][near.column], 1});
        if (ship != NO_SHIP && ship != held_ship(ui))
            return ship;
    }
    return NO_SHIP;
}

struct location held_cell(const struct ui *ui, int index)
{
    return (struct location){ui->bow.row + (ui->down ? index : 0),
                             ui->bow.column + (ui->down ? 0 : index)};
}

enum panel panel_in_play(const struct ui *ui)
{
    return held_ship(ui) != NO_SHIP ? OWN_PANEL : TARGET_PANEL;
}

enum panel panel_on_show(const struct ui *ui)
{
    return (panel_in_play(ui) == OWN_PANEL) != ui->other_board ? OWN_PANEL : TARGET_PANEL;
}

bool has_own_board(const struct game_view *view)
{
    return view->kind == PLAY_BATTLESHIP && !is_practice(view);
}
