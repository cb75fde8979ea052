/* Recognises solo scores that honest play cannot reach, if fleets or robots are drawn uniformly. */
#ifndef CLIENTS_ARENA_HONESTY_H
#define CLIENTS_ARENA_HONESTY_H

#include <stdbool.h>

/* Whether too many games were short. `games_by_shots`, from 0 to `most_shots`, counts the finished
 * games, and `failed` the others. The game is Robot World if `robots`, and else Battleship. */
bool score_is_suspect(bool robots, const int *games_by_shots, int most_shots, int failed);

/* Whether it is beyond chance that over half of the games took at most `shots`. */
bool most_games_are_within(int shots, const int *games_by_shots, int most_shots, int failed);

#endif
