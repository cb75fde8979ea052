/* Play mode's prompts in a running game. Each has an example that will work. */
#ifndef SERVER_VIEWS_PROMPTS_H
#define SERVER_VIEWS_PROMPTS_H

#include "server/views/view.h"

void prompt_for_move(const struct view *view);

#endif
