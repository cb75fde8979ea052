/* What there is to learn after a game, for the log: the lines of HABITS and of REVIEW. */
#ifndef CLIENTS_PLAY_LESSONS_H
#define CLIENTS_PLAY_LESSONS_H

#include "clients/play/messages.h"

/* Each takes a ROW or the OK. */
void lessons_add_habits(struct messages *log, struct text line);
void lessons_add_review(struct messages *log, struct text line);

#endif
