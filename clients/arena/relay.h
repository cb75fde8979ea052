/* Moves the bytes between a seat's bot and the server, and shows each line to the judge. It takes
 * one command at a time from the bot, so the bot's clock never runs while the server, or the other
 * side of a duel, owes the reply. */
#ifndef CLIENTS_ARENA_RELAY_H
#define CLIENTS_ARENA_RELAY_H

#include "clients/arena/seat.h"

/* What it waits for, and until when it waits for the bot (or NEVER). */
struct pollfd relay_poll_entry(const struct arena_seat *seat);
micros relay_deadline(const struct arena_seat *seat);

/* Whether relay_advance has work to do, whatever a poll says. */
bool relay_is_ready(const struct arena_seat *seat);

/* When the server is overdue with a reply to the `sides` seats of one game. NEVER while one of
 * them waits for its bot, as the reply may depend on that bot's move. */
micros relay_server_deadline(const struct arena_seat *seats, int sides);

/* Does all that can be done without waiting. `ready` and `polled_at` tell of a poll and its start.
 */
void relay_advance(struct arena_seat *seat, bool ready, micros polled_at);

#endif
