/* What one side of a logged game fires at, a fleet or robots, as marks and words. */
#ifndef CLIENTS_COMMON_LOGGED_BOARD_H
#define CLIENTS_COMMON_LOGGED_BOARD_H

#include "clients/common/json.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

/* It points into itself, so it must stay where it was started. */
struct logged_board {
    struct rules rules;
    bool unknown; /* the fleet that took the shots is not in the log */
    struct board board;
    uint64_t words[BOARD_WORDS];
    struct robot robots[MOST_ROBOTS];
    struct rng rng;
    struct squares fired;
    char marks[MOST_SQUARES + 1]; /* row by row */
};

/* For rules that have a layout. */
void logged_board_start_from_seed(struct logged_board *target, const struct rules *rules,
                                  uint64_t seed);
void logged_board_start_from_fleet(struct logged_board *target, const struct rules *rules,
                                   struct fleet fleet, bool unknown);

/* Whether nothing is left to fire at. */
bool logged_board_is_beaten(const struct logged_board *target);

/* Why the rules allow no shot there while the game goes on, or NULL if they do. */
const char *logged_board_refusal(const struct logged_board *target, struct location at);

/* Takes a shot that is allowed. This and the legend are as logged_game.h describes them. */
json_t *logged_board_fire(struct logged_board *target, struct location at, int round);
json_t *logged_board_legend(const struct rules *rules);

#endif
