/* A game of either kind: its rules, its seeds, its fleets and its shots in order, with the state
 * that they have led to. Where early moves are not kept, that state stands in for them. */
#ifndef PROTOCOL_RULES_RECORD_H
#define PROTOCOL_RULES_RECORD_H

#include "protocol/rules/battleship.h"
#include "protocol/rules/move.h"
#include "protocol/rules/robots.h"

#include <stddef.h>

/* Robot World has no bound on its length, so only the latest moves are kept. */
enum { MOVES_KEPT = 1000, MOST_MOVES = SIDE_COUNT * MOST_SQUARES };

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

/* As much memory as any record needs beside itself. */
union record_memory {
    uint64_t words[SIDE_COUNT * BOARD_WORDS];
    struct robot robots[MOST_ROBOTS];
};

/* How much of that these rules need. */
size_t record_memory_size(const struct rules *rules);

/* Starts a record, with no seeds and nothing placed. It keeps pointing to `memory`, and allocates
 * none until record_reserve. */
void record_start(struct record *record, const struct rules *rules, void *memory);

/* Gives a new record its seeds. That deploys the robots. */
void record_seed(struct record *record, uint64_t first_seed, uint64_t second_seed);

static inline const struct rules *record_rules(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? &record->robots.rules : &record->battleship.rules;
}

void record_free(struct record *record);

bool record_grow(struct record *record, size_t extra);

/* Makes room for `extra` more shots. False if memory is short. */
static inline bool record_reserve(struct record *record, size_t extra)
{
    return record->move_count + extra <= record->capacity || record_grow(record, extra);
}

/* Takes a shot that the rules allow, and for which there is room. */
void record_fire(struct record *record, int side, int square);

/* Likewise for a move that was stored; false, with no change, if the rules do not allow it. */
bool record_fire_again(struct record *record, struct move move);

/* At Battleship: how many of the moves, from the first, have fallen. */
static inline int record_moves_fallen(const struct record *record)
{
    const struct battleship *game = &record->battleship;
    return record->move_count - battleship_in_flight(game, FIRST_SIDE) -
           battleship_in_flight(game, SECOND_SIDE);
}

bool record_has_in_flight(const struct record *record, int side, int square);

/* Whether the side has fired there, even if that has not fallen. */
static inline bool record_has_fired(const struct record *record, int side, int square)
{
    const struct battleship *game = &record->battleship;
    return board_was_fired_at(&game->boards[!side], &game->rules, square) ||
           (battleship_in_flight(game, side) > 0 && record_has_in_flight(record, side, square));
}

/* Lists the side's shots that wait for the other's, and returns their number. */
int record_pending(const struct record *record, int side, int squares[LARGEST_SALVO]);

/* Places all of the side's unplaced ships; or, if there are none or `afresh`, a whole new fleet.
 * Returns the set placed, which is empty if they found no room. */
unsigned record_place_randomly(struct record *record, int side, bool afresh);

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

/* How many shots of the side have been counted. */
uint64_t record_shots(const struct record *record, int side);

/* How many rounds, from the first on, cannot be told any more. */
uint64_t record_rounds_lost(const struct record *record);

/* How many moves were ever made, kept or not. */
static inline uint64_t record_moves_made(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? record->robots.shots : record->move_count;
}

#endif
