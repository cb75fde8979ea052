/* A game of either kind: its rules, its seeds, its fleets and its shots in order, with the state
 * that they have led to. Where early moves are not kept, that state stands in for them. */
#ifndef PROTOCOL_RULES_RECORD_H
#define PROTOCOL_RULES_RECORD_H

#include "protocol/rules/battleship.h"
#include "protocol/rules/move.h"
#include "protocol/rules/robots.h"

#include <stddef.h>

enum game_kind { KIND_BATTLESHIP, KIND_ROBOTS, KIND_COUNT };

/* Robot World has no bound on its length, so only the latest moves are kept. */
enum { MOVES_KEPT = 1000 };

struct record {
    struct move *moves; /* oldest first */
    uint16_t move_count;
    uint16_t capacity;
    uint16_t unordered_rounds; /* the moves of these first rounds are right but for their order */
    uint8_t kind;              /* an enum game_kind */
    struct rng streams[SIDE_COUNT]; /* each player's seed, for robots or for PLACE random */
    union {
        struct robot_world robots;
        struct battleship battleship;
    };
};

/* Both start a record, which holds no memory until record_reserve. */
void record_start_robots(struct record *record, uint64_t seed);
void record_start_battleship(struct record *record, uint64_t first_seed, uint64_t second_seed);

void record_free(struct record *record);

bool record_grow(struct record *record, size_t extra);

/* Makes room for `extra` more shots. False if memory is short. */
static inline bool record_reserve(struct record *record, size_t extra)
{
    return record->move_count + extra <= record->capacity || record_grow(record, extra);
}

/* Takes a shot that the rules allow, and for which there is room. */
void record_fire(struct record *record, int side, struct location target);

/* Likewise for a move that was stored; false, with no change, if the rules do not allow it. */
bool record_fire_again(struct record *record, struct move move);

/* `at_fault` is a set of sides. Robot World can only be resigned. */
void record_call_off(struct record *record, unsigned at_fault, enum ending ending);

static inline enum game_state record_state(const struct record *record, int side)
{
    return record->kind == KIND_ROBOTS ? robots_state(&record->robots)
                                       : battleship_state(&record->battleship, side);
}

static inline bool record_is_over(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? state_is_over(robots_state(&record->robots))
                                       : battleship_is_over(&record->battleship);
}

/* How many rounds have been played. */
uint64_t record_rounds(const struct record *record);

/* How many of those, from the first on, cannot be told any more. */
uint64_t record_rounds_lost(const struct record *record);

/* How many moves were ever made, kept or not. */
static inline uint64_t record_moves_made(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? record->robots.shots : record->move_count;
}

#endif
