/* The list of one side's ships, with their damage as far as the player knows it. */
#ifndef CLIENTS_PLAY_FLEET_LIST_H
#define CLIENTS_PLAY_FLEET_LIST_H

#include "clients/play/board_layout.h"
#include "clients/play/view.h"

/* Under that side's board, or beside the only board. */
void fleet_list_draw(const struct game_view *view, const struct board_layout *layout,
                     enum panel panel);

#endif
