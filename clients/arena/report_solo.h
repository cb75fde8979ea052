/* The report of a solo run: how many shots each bot needed, and whether the bots really differ. */
#ifndef CLIENTS_ARENA_REPORT_SOLO_H
#define CLIENTS_ARENA_REPORT_SOLO_H

#include "clients/arena/tournament.h"

/* For people, and as one line of JSON. The tournament must be over. */
void report_solo(struct buffer *out, const struct tournament *tournament);
void report_solo_json(struct buffer *out, const struct tournament *tournament);

#endif
