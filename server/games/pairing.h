/* Who meets whom in a league.
 *
 * Pairing whoever is free would pair the two who have just finished, again and again. Pairing in
 * rounds would make all wait for the slowest. So two who wait are paired at once unless one of them
 * has met the other more often than most of those in reach, or clearly more often than any
 * there who has played about as much. In reach are those who wait, have just finished, or
 * are in a match that has not yet run long. Even then they are paired once both have waited as long
 * as such a match may take, and at least half a second. */
#ifndef SERVER_GAMES_PAIRING_H
#define SERVER_GAMES_PAIRING_H

#include "server/games/league.h"

struct pair_of_players {
    struct player *players[SIDE_COUNT];
};

/* Fills in the pairs that should start now, of which no two share a player, and counts them. */
int pairing_choose(const struct league *league, micros now,
                   struct pair_of_players pairs[ENTRANT_LIMIT / 2]);

#endif
