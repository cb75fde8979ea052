/* The layout and the parts that several pages draw. */
#ifndef CLIENTS_PLAY_WIDGETS_H
#define CLIENTS_PLAY_WIDGETS_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

/* PROMPT_ROW, or lower on the larger canvas of a large board. */
int ui_prompt_row(void);

void ui_draw_title(const char *title, const char *detail);

/* `keys` alternates a key and what it does, with '|' between them. */
void ui_draw_keys(const char *keys);

/* A high-score table, from column `x`. */
void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x);

#endif
