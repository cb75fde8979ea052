/* The report of a round robin: its table and ratings. */
#ifndef CLIENTS_ARENA_REPORT_DUEL_H
#define CLIENTS_ARENA_REPORT_DUEL_H

#include "clients/arena/tournament.h"

/* For people, and as one line of JSON. The tournament must be over. */
void report_duel(struct buffer *out, const struct tournament *tournament);
void report_duel_json(struct buffer *out, const struct tournament *tournament);

#endif
