/* The parts that the reports of solo runs and of duels share. */
#ifndef CLIENTS_ARENA_REPORT_H
#define CLIENTS_ARENA_REPORT_H

#include "clients/arena/tournament.h"

/* Those for JSON leave their object open. */
void report_failures(struct buffer *out, const struct tournament *tournament);
void report_tournament_json(struct buffer *out, const struct tournament *tournament);
void report_bot_json(struct buffer *out, const struct tournament *tournament, int bot);

#endif
