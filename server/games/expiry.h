/* How games leave the table: a seat is forgotten, a game with none left is retired, and if it was
 * finished it stays for a while in the archive. */
#ifndef SERVER_GAMES_EXPIRY_H
#define SERVER_GAMES_EXPIRY_H

#include "server/games/table.h"

/* Its player first loses a game that still runs, by `ending`. But a game against the computer that
 * merely expires is not lost: it is dropped unfinished. */
void expiry_forget(struct table *table, struct seat *seat, enum ending ending);

/* Forgets the oldest finished games that nobody holds, while the table is overfull; and a few more
 * while it is beyond the share of its limits that the new game's players may use. */
void expiry_make_way(struct table *table, size_t share_of_games, size_t share_of_weight);

/* When expiry_tick next has work to do, or NEVER. */
micros expiry_deadline(const struct table *table);

/* Ends matches whose clocks have run out, and forgets expired seats: few enough at a time that
 * nobody notices the pause. */
void expiry_tick(struct table *table);

#endif
