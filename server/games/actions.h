/* What changes a running game. The caller has checked that the rules allow it. */
#ifndef SERVER_GAMES_ACTIONS_H
#define SERVER_GAMES_ACTIONS_H

#include "server/games/table.h"

void table_place(struct table *table, struct seat *seat, const struct fleet *fleet);

/* Returns the set of ships placed. */
unsigned table_place_randomly(struct table *table, struct seat *seat);

/* Call it before table_fire. False if memory is short. */
static inline bool table_prepare_shot(struct seat *seat)
{
    return record_reserve(record_of(seat), SIDE_COUNT);
}

/* The computer answers at once. In a match, the round is played when both have fired. */
void table_fire(struct table *table, struct seat *seat, struct location target);

/* The player has taken help, so a win will not count. */
void table_unrank(struct table *table, struct seat *seat);

/* The seat's player loses, by `ending`. */
void table_concede(struct table *table, struct seat *seat, enum ending ending);

/* Ends a match against whoever owes a shot. */
void table_time_out(struct table *table, struct game *game);

#endif
