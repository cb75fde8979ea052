/* A league's standings, which are also where the player waits for a match. */
#ifndef CLIENTS_PLAY_LEAGUE_PAGE_H
#define CLIENTS_PLAY_LEAGUE_PAGE_H

#include "clients/common/canvas.h"
#include "clients/play/ui_state.h"

/* Both turn to this page, for the chosen league. Joining also asks for a match. */
void league_page_open(struct ui *ui);
void league_page_join(struct ui *ui);

void league_page_draw(const struct ui *ui);
void league_page_take(struct ui *ui, struct input input);

#endif
