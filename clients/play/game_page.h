/* Lays out a game: the title bar, the panels, the prompt and the keys. */
#ifndef CLIENTS_PLAY_GAME_PAGE_H
#define CLIENTS_PLAY_GAME_PAGE_H

#include "clients/play/ui_state.h"

void game_page_draw(const struct ui *ui);

#endif
