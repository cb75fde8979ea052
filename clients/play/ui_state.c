#include "clients/play/ui_state.h"

bool fleet_can_move(const struct ui *ui)
{
    const struct view *view = &ui->client.game.view;
    return view->kind == PLAY_BATTLESHIP && view->shots == 0 && !state_is_over(view->state) &&
           ui->client.action != ASK_FIRE && (view->in_room || !name_is(&view->enemy, "practice"));
}

int held_ship(const struct ui *ui)
{
    if (!fleet_can_move(ui))
        return NO_SHIP;
    return ui->picked != NO_SHIP ? ui->picked : first_ship_of(ui->client.game.view.unplaced);
}
