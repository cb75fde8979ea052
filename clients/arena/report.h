/* A finished contest, for people or as JSON. */
#ifndef CLIENTS_ARENA_REPORT_H
#define CLIENTS_ARENA_REPORT_H

#include "clients/arena/contest.h"

void report_solo(struct buffer *out, const struct contest *contest);
void report_solo_json(struct buffer *out, const struct contest *contest);
void report_duel(struct buffer *out, const struct contest *contest);
void report_duel_json(struct buffer *out, const struct contest *contest);

/* The parts that both kinds share. Those for JSON leave their object open. */
void report_failures(struct buffer *out, const struct contest *contest);
void report_contest_json(struct buffer *out, const struct contest *contest);
void report_entrant_json(struct buffer *out, const struct contest *contest, int entrant);

#endif
