/* The load in rooms. Seats 2N and 2N + 1 play each other. What a seat fires at depends on its
 * number, so a reply that is lost, or meant for another, shows. A game has CYCLE_LIMIT steps. */
#ifndef CLIENTS_BENCH_DUEL_H
#define CLIENTS_BENCH_DUEL_H

#include "clients/bench/tally.h"
#include "protocol/base/base.h"

void duel_add_command(struct buffer *out, int seat, int step);
void duel_check_reply(struct text reply, int seat, int step, struct tally *tally);

#endif
