/* Replies to PLACE that do not come from the server. */
#ifndef CLIENTS_CONNECT_PLACED_REPLY_H
#define CLIENTS_CONNECT_PLACED_REPLY_H

#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "server/commands/commands.h"

/* Runs a PLACE on the fleet. Returns the set of ships that it placed; none if it is refused. */
unsigned placed_reply_run(const struct rules *rules, struct fleet *fleet,
                          const struct command *place, uint64_t seed, struct refusal *why);

/* Adds the reply to a PLACE that placed that set of ships. `due` is told only for salvos. */
void placed_reply_add(struct buffer *out, const struct rules *rules, const struct fleet *fleet,
                      unsigned ships, int due);

/* Adds a set of ships, as a list of their letters. */
void placed_reply_add_letters(struct buffer *out, const struct rules *rules, unsigned ships);

/* The fleet on the `own` board of a STATUS, before any shot. */
struct fleet placed_reply_fleet_of(const struct rules *rules, struct text own);

#endif
