/* The rules of the game in play, in words. */
#ifndef CLIENTS_PLAY_RULES_PAGE_H
#define CLIENTS_PLAY_RULES_PAGE_H

#include "protocol/games/battleship/battleship.h"

/* In place of the boards. */
void rules_page_draw(const struct rules *rules);

/* Names them on the line above the log, unless they are classic. */
void rules_page_mention(const struct rules *rules, int y);

#endif
