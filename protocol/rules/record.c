#include "protocol/rules/record.h"

#include "protocol/rules/layout.h"

#include <stdlib.h>
#include <string.h>

/* Capacities go 28, 92, 220: a game just begun, a usual one, and the longest of classic Battleship.
 */
enum { FIRST_CAPACITY = 28, GROWTH = 36 };

size_t record_memory_size(const struct rules *rules)
{
    return rules_kind(rules) == KIND_ROBOTS ? rules->robots * sizeof(struct robot)
                                            : SIDE_COUNT * board_words(rules) * sizeof(uint64_t);
}

void record_start(struct record *record, const struct rules *rules, void *memory)
{
    *record = (struct record){.kind = (uint8_t)rules_kind(rules)};
    if (record->kind == KIND_ROBOTS)
        record->robots = (struct robot_world){.rules = *rules, .robots = memory};
    else
        battleship_start(&record->battleship, rules, memory);
    for (int side = 0; side < SIDE_COUNT; side++)
        record->streams[side].stream =
            record->kind == KIND_ROBOTS ? STREAM_ROBOTS : STREAM_OWN_FLEET;
}

void record_seed(struct record *record, uint64_t first_seed, uint64_t second_seed)
{
    record->streams[FIRST_SIDE].seed = first_seed;
    record->streams[SECOND_SIDE].seed = second_seed;
    if (record->kind == KIND_ROBOTS)
        robots_deploy(&record->robots, &record->streams[FIRST_SIDE]);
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
    size_t most = record->kind == KIND_ROBOTS ? MOVES_KEPT : MOST_MOVES;
    if (capacity > most)
        capacity = most;
    if (capacity == record->capacity)
        return true;
    struct move *moves = realloc(record->moves, capacity * sizeof *moves);
    if (!moves)
        return false;
    record->moves = moves;
    record->capacity = (uint16_t)capacity;
    return true;
}

OUT_OF_LINE static void fire_at_robots(struct record *record, int square)
{
    if (record->move_count == MOVES_KEPT)
        memmove(record->moves, record->moves + 1, --record->move_count * sizeof *record->moves);
    enum robot_outcome outcome =
        robots_fire(&record->robots, square_location(square), &record->streams[FIRST_SIDE]);
    record->moves[record->move_count++] = move_of(square, FIRST_SIDE, true, (int)outcome);
}

void record_fire(struct record *record, int side, int square)
{
    if (record->kind == KIND_ROBOTS) {
        fire_at_robots(record, square);
        return;
    }
    struct move *move = &record->moves[record->move_count++];
    *move = move_of(square, side, battleship_opens_round(&record->battleship, side), 0);
    battleship_take(&record->battleship, move, NULL);
}

/* Only the computer may fire at a square twice. */
static bool may_fire(const struct record *record, int side, int square)
{
    const struct battleship *game = &record->battleship;
    if (record->kind == KIND_ROBOTS)
        return !record_is_over(record);
    bool is_computer = side == SECOND_SIDE && !game->simultaneous;
    return battleship_is_turn_of(game, side) &&
           (is_computer ? battleship_shots(game, side) < rules_squares(&game->rules)
                        : !record_has_fired(record, side, square));
}

bool record_fire_again(struct record *record, struct move move)
{
    bool allowed = rules_have(record_rules(record), move_location(move)) &&
                   may_fire(record, move_side(move), move_square(move));
    if (allowed)
        record_fire(record, move_side(move), move_square(move));
    return allowed;
}

bool record_has_in_flight(const struct record *record, int side, int square)
{
    for (int i = record_moves_fallen(record); i < record->move_count; i++) {
        if (move_side(record->moves[i]) == side && move_square(record->moves[i]) == square)
            return true;
    }
    return false;
}

int record_pending(const struct record *record, int side, int squares[LARGEST_SALVO])
{
    int count = 0;
    if (!battleship_waits(&record->battleship, side))
        return count;
    int foretold = battleship_foretold(&record->battleship, side);
    for (int i = record_moves_fallen(record); i < record->move_count && count < LARGEST_SALVO;
         i++) {
        if (move_side(record->moves[i]) == side && foretold-- <= 0)
            squares[count++] = move_square(record->moves[i]);
    }
    return count;
}

unsigned record_place_randomly(struct record *record, int side, bool afresh)
{
    const struct rules *rules = record_rules(record);
    struct fleet fleet = record->battleship.boards[side].fleet;
    unsigned ships = fleet_unplaced(rules, &fleet);
    if (ships == 0 || afresh) {
        fleet = (struct fleet){0};
        ships = rules_all_ships(rules);
    }
    if (!fleet_complete(rules, &fleet, &record->streams[side]))
        return 0;
    record->battleship.boards[side].fleet = fleet;
    return ships;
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
    return record->kind == KIND_ROBOTS ? record->robots.shots : record->battleship.rounds;
}

uint64_t record_shots(const struct record *record, int side)
{
    return record->kind == KIND_ROBOTS ? record->robots.shots
                                       : (uint64_t)battleship_shots(&record->battleship, side);
}

uint64_t record_rounds_lost(const struct record *record)
{
    return record->kind == KIND_ROBOTS ? record->robots.shots - record->move_count
                                       : record->unordered_rounds;
}
