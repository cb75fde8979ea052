/* The layout and the parts that several pages draw. */
#ifndef CLIENTS_PLAY_WIDGETS_H
#define CLIENTS_PLAY_WIDGETS_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

/* Rows and columns of the canvas that the pages share. */
enum { PANEL_ROW = 1, LEFT_PANEL = 3, RIGHT_PANEL = 43 };
enum { RULE_ROW = 16, PROMPT_ROW = 22 };

/* PROMPT_ROW, or lower on the larger canvas of a large board. */
int ui_prompt_row(void);

void ui_draw_title(const char *title, const char *detail);

/* `keys` alternates a key and what it does, with '|' between them. */
void ui_draw_keys(const char *keys);

/* A high-score table, from column `x`. */
void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x);

#endif
