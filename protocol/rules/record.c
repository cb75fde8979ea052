#include "protocol/rules/record.h"

#include <stdlib.h>
#include <string.h>

/* Capacities go 28, 92, 220: a game just begun, a usual one, and the longest of Battleship. */
enum { FIRST_CAPACITY = 28, GROWTH = 36 };

void record_start_robots(struct record *record, uint64_t seed)
{
    *record = (struct record){.kind = KIND_ROBOTS, .streams = {rng_start(seed, STREAM_ROBOTS)}};
    robots_deploy(&record->robots, &record->streams[FIRST_SIDE]);
}

void record_start_battleship(struct record *record, uint64_t first_seed, uint64_t second_seed)
{
    *record = (struct record){.kind = KIND_BATTLESHIP,
                              .streams = {rng_start(first_seed, STREAM_OWN_FLEET),
                                          rng_start(second_seed, STREAM_OWN_FLEET)},
                              .battleship = {.practice = false}};
}

void record_free(struct record *record)
{
    free(record->moves);
}

bool record_grow(struct record *record, size_t extra)
{
    size_t capacity = record->capacity > 0 ? 2 * (size_t)record->capacity + GROWTH : FIRST_CAPACITY;
    if (capacity < record->move_count + extra)
        capacity = record->move_count + extra;
    if (capacity > MOVES_KEPT)
        capacity = MOVES_KEPT;
    if (capacity == record->capacity)
        return true;
    struct move *moves = realloc(record->moves, capacity * sizeof *moves);
    if (!moves)
        return false;
    record->moves = moves;
    record->capacity = (uint16_t)capacity;
    return true;
}

/* Kept out of line, so that Battleship, which is the busier, pays nothing for it. */
__attribute__((noinline)) static struct move fire_at_robots(struct record *record,
                                                            struct location target)
{
    if (record->move_count == MOVES_KEPT)
        memmove(record->moves, record->moves + 1, --record->move_count * sizeof *record->moves);
    enum robot_outcome outcome = robots_fire(&record->robots, target, &record->streams[FIRST_SIDE]);
    return move_of(target, FIRST_SIDE, true, (int)outcome);
}

static struct move fire_at_ships(struct battleship *game, int side, struct location target)
{
    struct move move = move_of(target, side, battleship_opens_round(game, side), 0);
    battleship_fire(game, side, square_at(target));
    return move;
}

void record_fire(struct record *record, int side, struct location target)
{
    struct move move = record->kind == KIND_ROBOTS
                           ? fire_at_robots(record, target)
                           : fire_at_ships(&record->battleship, side, target);
    record->moves[record->move_count++] = move;
}

bool record_fire_again(struct record *record, struct move move)
{
    struct location target = move_location(move);
    int side = move_side(move);
    bool allowed = record->kind == KIND_ROBOTS
                       ? location_within(target, FIELD_SIDE) && !record_is_over(record)
                       : location_within(target, BOARD_SIDE) &&
                             battleship_may_fire(&record->battleship, side, square_at(target));
    if (allowed)
        record_fire(record, side, target);
    return allowed;
}

void record_call_off(struct record *record, unsigned at_fault, enum ending ending)
{
    if (record->kind == KIND_ROBOTS)
        record->robots.resigned = true;
    else
        battleship_call_off(&record->battleship, at_fault, ending);
}

uint64_t record_rounds(const struct record *record)
{
    return record->kind == KIND_ROBOTS
               ? record->robots.shots
               : (uint64_t)battleship_shots(&record->battleship, FIRST_SIDE);
}

uint64_t record_rounds_lost(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? record->robots.shots - record->move_count
                                       : record->unordered_rounds;
}
