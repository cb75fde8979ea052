/* The first page: a game, an opponent, a room, a name. */
#ifndef CLIENTS_PLAY_MENU_H
#define CLIENTS_PLAY_MENU_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

void menu_draw(const struct ui *ui);
void menu_take(struct ui *ui, struct input input);

#endif
