/* Robot World: robots hide on a field, and each jumps away when it is first hit. The server needs
 * only `robots_kind`. The rest lets a client play a logged game again from its seed. */
#ifndef PROTOCOL_GAMES_ROBOTS_H
#define PROTOCOL_GAMES_ROBOTS_H

#include "protocol/games/game.h"

extern const struct game_kind robots_kind;
extern const struct rules classic_robot_rules;

/* A game has no bound on its length, so it keeps only its latest moves. */
enum { MOST_ROBOTS = 50, MOVES_KEPT = 1000 };

/* What came of a shot. The data file has these numbers in its moves. */
enum robot_outcome {
    ROBOT_NO_SHOT,
    ROBOT_MISS,
    ROBOT_JUMPED,
    ROBOT_TERMINATED,
    ROBOT_COLLIDED,
    ROBOT_OUTCOME_COUNT,
};

extern const char *const outcome_words[ROBOT_OUTCOME_COUNT];

struct robot {
    struct location location;
    bool protected;
    bool terminated;
};

/* Each of these takes an array of as many robots as the rules have. */

/* Puts protected robots on different squares, which are drawn uniformly. */
void robots_deploy(const struct rules *rules, struct robot robots[], struct rng *rng);

/* How many robots are still active. */
int robots_operational(const struct rules *rules, const struct robot robots[]);

/* Fires at a location on the field. If a robot jumps, it lands on the square `planned`. But if that
 * is NO_SQUARE, or the square that the robot has to leave, it lands on any other at random. */
enum robot_outcome robots_fire(const struct rules *rules, struct robot robots[],
                               struct location target, int planned, struct rng *rng);

/* ---- A game whose other side a script plays ---- */

/* Moves the robots of a game that has just begun to different squares, one for each. */
void robots_station(struct record *record, const uint16_t *squares);

/* Plans where the next jump ends, as robots_fire takes it. The script knows which is next by how
 * many have been made. */
void robots_plan_jump(struct record *record, int square);
int robots_jumps_made(const struct record *record);

#endif
