/* What one side of a logged game fires at, a fleet or robots, as marks and words. */
#ifndef CLIENTS_COMMON_LOGGED_BOARD_H
#define CLIENTS_COMMON_LOGGED_BOARD_H

#include "clients/common/json.h"
#include "protocol/rules/board.h"
#include "protocol/rules/robots.h"

struct logged_board {
    bool robots;
    bool unknown; /* the fleet that took the shots is not in the log */
    int rows;
    int columns;
    struct board board;
    struct robot_world world;
    struct rng rng;
    char marks[BOARD_SQUARES + 1]; /* row by row */
};

struct logged_board logged_board_of_seed(bool robots, uint64_t seed);
struct logged_board logged_board_of_fleet(struct fleet fleet, bool unknown);

/* Whether nothing is left to fire at. */
bool logged_board_is_beaten(const struct logged_board *target);

/* Why the rules allow no shot there, or NULL if they do. */
const char *logged_board_refusal(const struct logged_board *target, struct location at);

/* Takes a shot that is allowed. This and the legend are as logged_game.h describes them. */
json_t *logged_board_fire(struct logged_board *target, struct location at);
json_t *logged_board_legend(bool robots);

#endif
