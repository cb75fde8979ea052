/* The two halves of a game: the player's side on the left, what is fired at on the right. */
#ifndef CLIENTS_PLAY_PANELS_H
#define CLIENTS_PLAY_PANELS_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

/* Each draws what the layout has room for. */
void panel_draw_own(const struct ui *ui);
void panel_draw_target(const struct ui *ui);

/* The cell under a click on the board that is in play, or NO_CELL. */
struct location panel_cell_at(const struct ui *ui, struct input click);

/* The key that a button under a click stands for, or INPUT_CLICK. */
int panel_button_at(const struct ui *ui, struct input click);

#endif
