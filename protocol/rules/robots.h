/* The rules of Robot World: robots hide on a field, and jump when first hit. */
#ifndef PROTOCOL_RULES_ROBOTS_H
#define PROTOCOL_RULES_ROBOTS_H

#include "protocol/rules/rng.h"
#include "protocol/rules/rules.h"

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
    struct rules rules;
    bool resigned;
    enum robot_outcome last;
    struct robot *robots; /* as many as the rules have, in memory that its owner has */
    uint64_t shots;
};

/* For a world that has its rules and its memory: protected robots on different squares, drawn
 * uniformly. */
void robots_deploy(struct robot_world *world, struct rng *rng);

/* How many robots are still active. */
int robots_operational(const struct robot_world *world);

/* `target` is on the field, and the game is not over. */
enum robot_outcome robots_fire(struct robot_world *world, struct location target, struct rng *rng);

enum game_state robots_state(const struct robot_world *world);

#endif
