/* A game from logged_game_read, as text for a terminal of 80 columns. */
#ifndef CLIENTS_REPLAY_REPLAY_TEXT_H
#define CLIENTS_REPLAY_REPLAY_TEXT_H

#include "clients/common/json.h"

int replay_text_rounds(const json_t *game);

void replay_text_heading(struct buffer *out, const json_t *game);

/* The round's shots, and the boards after them. Round 0 is the start. */
void replay_text_round(struct buffer *out, const json_t *game, int round);

void replay_text_ending(struct buffer *out, const json_t *game);

#endif
