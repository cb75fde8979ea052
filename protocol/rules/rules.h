/* The rules of one game, as data. */
#ifndef PROTOCOL_RULES_RULES_H
#define PROTOCOL_RULES_RULES_H

#include "protocol/rules/squares.h"

enum { MOST_SHIPS = 15, MOST_ROBOTS = 50, LARGEST_SALVO = 50 };
enum { MOST_FLEET_SQUARES = MOST_SHIPS * LARGEST_SIDE };

enum game_kind { KIND_BATTLESHIP, KIND_ROBOTS, KIND_COUNT };

/* Where two ships may touch. */
enum touch { TOUCH_YES, TOUCH_CORNERS, TOUCH_NO, TOUCH_COUNT };

/* A side's turn is one shot, a run up to its first miss, or a salvo. */
enum turn { TURN_ONE, TURN_AGAIN, TURN_SALVO, TURN_COUNT };

/* What a shooter learns beyond hit or miss: which ship has sunk; also which each hit has struck;
 * also the cells of one that has sunk; or nothing. */
enum tell { TELL_SUNK, TELL_SHIP, TELL_CELLS, TELL_HIT, TELL_COUNT };

/* What does not apply is zero, so equal rules have equal bytes. */
struct rules {
    uint8_t rows;
    uint8_t columns;
    uint8_t robots; /* 0 at Battleship */
    uint8_t touch;  /* each of these three is its enum */
    uint8_t turn;
    uint8_t tell;
    uint8_t salvo; /* its shots; 0 for one from each ship afloat */
    uint8_t ship_count;
    uint8_t lengths[MOST_SHIPS]; /* longest first; a ship is its place here */
};

/* The ships of the classic fleet. */
enum { NO_SHIP = -1, CARRIER, BATTLESHIP, FRIGATE, SUBMARINE, MINESWEEPER };

extern const struct rules classic_rules;
extern const struct rules classic_robot_rules;

bool rules_are_equal(const struct rules *one, const struct rules *other);
bool rules_have_same_fleet(const struct rules *one, const struct rules *other);

/* Whether they allow the same fleets, however those are then fired at. */
bool rules_place_alike(const struct rules *one, const struct rules *other);

/* How many squares the whole fleet covers. */
int rules_fleet_squares(const struct rules *rules);

static inline enum game_kind rules_kind(const struct rules *rules)
{
    return rules->robots > 0 ? KIND_ROBOTS : KIND_BATTLESHIP;
}

static inline int rules_squares(const struct rules *rules)
{
    return rules->rows * rules->columns;
}

static inline bool rules_have(const struct rules *rules, struct location location)
{
    return (unsigned)location.row < rules->rows && (unsigned)location.column < rules->columns;
}

/* The board's squares can also be counted, row by row from 0. */
static inline int rules_index_of(const struct rules *rules, int square)
{
    struct location at = square_location(square);
    return at.row * rules->columns + at.column;
}

static inline int rules_square_numbered(const struct rules *rules, int index)
{
    return square_at((struct location){index / rules->columns, index % rules->columns});
}

/* A set of ships has bit N for ship N. */
static inline unsigned ship_bit(int ship)
{
    return 1U << (unsigned)ship;
}

static inline unsigned rules_all_ships(const struct rules *rules)
{
    return ship_bit(rules->ship_count) - 1;
}

#endif
