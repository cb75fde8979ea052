/* What the player sees and does: picks the page, which draws itself and takes the keys. */
#ifndef CLIENTS_PLAY_UI_H
#define CLIENTS_PLAY_UI_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

void ui_draw(struct ui *ui);
void ui_take(struct ui *ui, struct input input);

#endif
