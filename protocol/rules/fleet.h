/* Five ships, and where they may lie: along a row or a column, touching but not overlapping. */
#ifndef PROTOCOL_RULES_FLEET_H
#define PROTOCOL_RULES_FLEET_H

#include "protocol/rules/rng.h"
#include "protocol/rules/squares.h"

enum ship { NO_SHIP = -1, CARRIER, BATTLESHIP, FRIGATE, SUBMARINE, MINESWEEPER, SHIP_COUNT };

/* A set of ships has bit N for ship N. */
enum { ALL_SHIPS = (1 << SHIP_COUNT) - 1, FLEET_SQUARES = 17, LONGEST_SHIP = 5 };

enum heading { UNPLACED = 0, ACROSS = 1, DOWN = BOARD_SIDE };

struct position {
    uint8_t bow;  /* the top or left end */
    uint8_t step; /* an enum heading, which is also the distance to the next square */
};

/* A zeroed fleet has no ship placed. */
struct fleet {
    struct position positions[SHIP_COUNT];
};

enum position_fault {
    POSITION_FINE,
    POSITION_OFF_BOARD,
    POSITION_DIAGONAL,
    POSITION_WRONG_LENGTH,
    POSITION_REPEATED_SQUARE,
    POSITION_GAP,
};

static inline int ship_length(int ship)
{
    static const int lengths[SHIP_COUNT] = {5, 4, 3, 3, 2};
    return lengths[ship];
}

static inline unsigned ship_bit(int ship)
{
    return 1U << (unsigned)ship;
}

/* The square that is `index` steps from the bow. */
static inline int position_square(struct position position, int index)
{
    return position.bow + index * position.step;
}

/* Bit N is set if the square `position.bow` + N is part of the ship; none for an unplaced one. */
static inline uint64_t position_pattern(struct position position, int ship)
{
    static const uint64_t lines[] = {[ACROSS] = 0x1F, [DOWN] = 0x10040100401};
    return lines[position.step] &
           ((UINT64_C(1) << (unsigned)(ship_length(ship) * position.step)) - 1);
}

static inline struct squares position_squares(struct position position, int ship)
{
    return squares_from(position.bow, position_pattern(position, ship));
}

/* How many positions an empty board has for a ship, and each by number: those across come first. */
int position_count(int ship);
struct position position_numbered(int ship, int number);
struct position position_at_random(int ship, struct rng *rng);

/* Finds the position given by its two ends or by all of its squares, in any order. */
enum position_fault position_through(int ship, const struct location *locations, int count,
                                     struct position *position);

struct squares fleet_squares(const struct fleet *fleet);

/* The ship on a square, or NO_SHIP. */
int fleet_ship_at(const struct fleet *fleet, int square);

/* A ship that is in the way of putting `ship` at `position`, or NO_SHIP. */
int fleet_obstacle(const struct fleet *fleet, int ship, struct position position);

/* The set of ships that are not placed yet. */
unsigned fleet_unplaced(const struct fleet *fleet);

/* Places the unplaced ships, uniformly over all the ways in which that can be done. */
void fleet_complete(struct fleet *fleet, struct rng *rng);

/* Likewise, with each position from `draw`: a fleet is as likely as the product of its positions.
 */
typedef struct position position_drawer(int ship, struct rng *rng);
void fleet_complete_with(struct fleet *fleet, struct rng *rng, position_drawer *draw);

#endif
