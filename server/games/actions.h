/* What changes a running game. The caller has checked that the rules allow it. */
#ifndef SERVER_GAMES_ACTIONS_H
#define SERVER_GAMES_ACTIONS_H

#include "server/games/table.h"

void table_place(struct table *table, struct seat *seat, const struct fleet *fleet);

/* As record_place_randomly. */
unsigned table_place_randomly(struct table *table, struct seat *seat, bool afresh);

/* Call it before table_fire. False if memory is short. */
static inline bool table_prepare_shots(struct seat *seat)
{
    struct record *record = record_of(seat);
    const struct rules *rules = record_rules(record);
    int longest_turn = rules->turn == TURN_ONE     ? 1
                       : rules->turn == TURN_AGAIN ? rules_fleet_squares(rules) + 1
                                                   : rules->salvo + rules->ship_count;
    return record_reserve(record, (size_t)SIDE_COUNT * (size_t)longest_turn);
}

/* The shots of one FIRE. The computer takes its turn as soon as the player's is complete. In a
 * match, the round is played when both turns are. */
void table_fire(struct table *table, struct seat *seat, const int *squares, int count);

/* The player has taken help, so a win will not count. */
void table_unrank(struct table *table, struct seat *seat);

/* The seat's player loses, by `ending`. */
void table_concede(struct table *table, struct seat *seat, enum ending ending);

/* Ends a match against whoever owes a shot. */
void table_time_out(struct table *table, struct game *game);

#endif
