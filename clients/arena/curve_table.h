/* The learning curves of a run with --series, as a table of text. */
#ifndef CLIENTS_ARENA_CURVE_TABLE_H
#define CLIENTS_ARENA_CURVE_TABLE_H

#include "clients/arena/verdict.h"

void curve_table_add(struct buffer *out, const struct verdict *verdict);

#endif
