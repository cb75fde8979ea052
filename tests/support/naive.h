/* A naive referee of Battleship, written from protocol/README.md. It must share no code with the
 * product's rules. A cell is its number, counted row by row from 0. */
#ifndef TESTS_SUPPORT_NAIVE_H
#define TESTS_SUPPORT_NAIVE_H

#include "protocol/games/rng.h"
#include "tests/support/testing.h"

enum { NAIVE_SHIPS = 15, NAIVE_CELLS = 26 * 26, NAIVE_WATER = -1 };

struct naive_rules {
    int rows, columns, ship_count, lengths[NAIVE_SHIPS], salvo;
    const char *touch, *turn, *tell;
    const char *letters;
    char options[200]; /* each after a blank */
};

struct naive_shot {
    int cell, round, ship;
    bool sinks;
    bool ends_fleet;
};

struct naive_side {
    int ship_at[NAIVE_CELLS];
    struct naive_shot shots[NAIVE_CELLS]; /* its own, even those that wait */
    int shot_count;
    const char *state; /* NULL until the end */
};

struct naive {
    struct naive_rules rules;
    struct naive_side sides[2];
    bool is_match;
    bool is_practice;
    int rounds;         /* that are complete */
    const char *reason; /* NULL until the end */
};

static inline bool naive_is(const char *word, const char *other)
{
    return strcmp(word, other) == 0;
}

/* A preset or any options, whose fleet may not fit. */
struct naive_rules naive_draw_rules(struct rng *rng);

void naive_start(struct naive *game, const struct naive_rules *rules);

int naive_cells(const struct naive *game);
const char *naive_name(const struct naive *game, int cell);

/* Takes the first cell off a list with commas. */
int naive_take_cell(const struct naive *game, const char **list);

/* Places or moves the ship, and gives NULL; or gives the code of the error. */
const char *naive_place(struct naive *game, int side, int ship, int bow, bool down);
bool naive_is_placed(const struct naive *game, int side, int ship);

/* Whether the side's ship outlasts the other's first `shots` shots. */
bool naive_floats(const struct naive *game, int side, int ship, int shots);

bool naive_has_fired(const struct naive *game, int side, int cell);

/* How many cells the side's FIRE has in this round. */
int naive_due(const struct naive *game, int side);

void naive_fire(struct naive *game, int side, int cell);
bool naive_turn_is_over(const struct naive *game, int side);
bool naive_has_sunk_all(const struct naive *game, int side);
void naive_end_round(struct naive *game);
void naive_call_off(struct naive *game, bool first_loses, bool second_loses, const char *reason);

/* How many of the side's shots are of complete rounds; and how many it knows the results of. */
int naive_public(const struct naive *game, int side);
int naive_known(const struct naive *game, int side);

static inline bool naive_waits(const struct naive *game, int side)
{
    return !game->reason && naive_known(game, side) < game->sides[side].shot_count;
}

#endif
