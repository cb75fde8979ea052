/* Puts into words what changed between two views of a game. A round is told from STATUS, and not
 * from the reply to FIRE, so it is told once whether or not that reply arrived. */
#ifndef CLIENTS_PLAY_GAME_MESSAGES_H
#define CLIENTS_PLAY_GAME_MESSAGES_H

#include "clients/play/messages.h"
#include "clients/play/view.h"

/* For the first view of a game, new or resumed. */
void game_messages_begin(struct messages *log, const struct game_view *now);

void game_messages_update(struct messages *log, const struct game_view *before,
                          const struct game_view *now);

#endif
