/* Keys and clicks during a game. */
#ifndef CLIENTS_PLAY_GAME_INPUT_H
#define CLIENTS_PLAY_GAME_INPUT_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

void game_input_take(struct ui *ui, struct input input);

/* Lays out the boards, and moves the cursors after a new game, a placed ship or a hint. */
void game_input_follow(struct ui *ui);

#endif
