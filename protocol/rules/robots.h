/* The rules of Robot World: five robots hide on a 5x5 field, and jump when first hit. */
#ifndef PROTOCOL_RULES_ROBOTS_H
#define PROTOCOL_RULES_ROBOTS_H

#include "protocol/rules/common.h"
#include "protocol/rules/rng.h"

enum { FIELD_SIDE = 5, FIELD_SQUARES = FIELD_SIDE * FIELD_SIDE, ROBOT_COUNT = 5 };

/* The data file has these numbers, in its moves. */
enum robot_outcome {
    ROBOT_NO_SHOT,
    ROBOT_MISS,
    ROBOT_JUMPED,
    ROBOT_TERMINATED,
    ROBOT_COLLIDED,
    ROBOT_OUTCOME_COUNT,
};

struct robot {
    struct location location;
    bool protected;
    bool terminated;
};

struct robot_world {
    struct robot robots[ROBOT_COUNT];
    uint64_t shots;
    enum robot_outcome last;
    bool resigned;
};

/* Starts a game: protected robots on different squares, drawn uniformly. */
void robots_deploy(struct robot_world *world, struct rng *rng);

/* How many robots are still active. */
int robots_operational(const struct robot_world *world);

/* `target` is on the field, and the game is not over. */
enum robot_outcome robots_fire(struct robot_world *world, struct location target, struct rng *rng);

enum game_state robots_state(const struct robot_world *world);

#endif
