/* Whole replies about a game of any kind. */
#ifndef SERVER_VIEWS_REPLIES_H
#define SERVER_VIEWS_REPLIES_H

#include "protocol/base/base.h"
#include "server/views/habits_reply.h"
#include "server/views/view.h"

const struct kind_view *kind_view(enum game_kind kind);

void reply_new(const struct view *view);

/* To a NEW that goes on with a league's running match. */
void reply_rejoined(const struct view *view);

/* `word` is "status" or "resumed". */
void reply_status(const struct view *view, const char *word);

/* `rank` is the place that this round has won in the high scores, or 0. `noticed` may be NULL. */
void reply_round(const struct view *view, int rank, const struct noticed *noticed);

void reply_resigned(const struct view *view, const struct noticed *noticed);
void reply_revealed(const struct view *view);
void reply_history(const struct view *view);

/* How long the game can be resumed once it is left: in a running match, until its clock runs out.
 */
struct time_span time_to_resume(const struct view *view);

#endif
