/* The verdict as a sheet: a row for each bot, best first. */
#ifndef CLIENTS_ARENA_REPORT_CSV_H
#define CLIENTS_ARENA_REPORT_CSV_H

#include "clients/arena/verdict.h"

void report_csv(struct buffer *out, const struct verdict *verdict);

#endif
