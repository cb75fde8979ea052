/* The verdict as JSON: for --json, and as the data of the page. */
#ifndef CLIENTS_ARENA_REPORT_JSON_H
#define CLIENTS_ARENA_REPORT_JSON_H

#include "clients/arena/recorder.h"
#include "clients/arena/verdict.h"

/* One line. */
void report_json(struct buffer *out, const struct verdict *verdict);

void report_html(struct buffer *out, const struct verdict *verdict,
                 const struct game_recorder *recorder);

#endif
