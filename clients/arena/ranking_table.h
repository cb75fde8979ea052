/* The table that leads the report for people: every bot, best first. */
#ifndef CLIENTS_ARENA_RANKING_TABLE_H
#define CLIENTS_ARENA_RANKING_TABLE_H

#include "clients/arena/verdict.h"

void ranking_table_add(struct buffer *out, const struct verdict *verdict);

/* What must be known of a bot beside its figures, in a word or two; "" for nothing. */
const char *ranking_remark(const struct verdict *verdict, int bot);

/* The ranks of the bots that it cannot be told apart from, as "1-3,5"; nothing if there is none. */
void ranking_add_same_as(struct buffer *out, const struct verdict *verdict, int bot);

#endif
