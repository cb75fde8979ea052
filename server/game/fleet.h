/* Five ships, and where they may lie: along a row or a column, touching but not overlapping. */
#ifndef SERVER_GAME_FLEET_H
#define SERVER_GAME_FLEET_H

#include "server/game/rng.h"
#include "server/game/squares.h"

enum ship { NO_SHIP = -1, CARRIER, BATTLESHIP, FRIGATE, SUBMARINE, MINESWEEPER, SHIP_COUNT };

/* A set of ships has bit N for ship N. */
enum { ALL_SHIPS = (1 << SHIP_COUNT) - 1, FLEET_SQUARES = 17, LONGEST_SHIP = 5 };

enum heading { UNPLACED = 0, ACROSS = 1, DOWN = BOARD_SIDE };

struct berth {
    uint8_t bow;  /* the top or left end */
    uint8_t step; /* an enum heading, which is also the distance to the next square */
};

/* A zeroed fleet has no ship placed. */
struct fleet {
    struct berth berths[SHIP_COUNT];
};

enum berth_fault {
    BERTH_FINE,
    BERTH_OFF_BOARD,
    BERTH_DIAGONAL,
    BERTH_WRONG_LENGTH,
    BERTH_REPEATED_SQUARE,
    BERTH_GAP,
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
static inline int berth_square(struct berth berth, int index)
{
    return berth.bow + index * berth.step;
}

/* Bit N is set if the square `berth.bow` + N is part of the ship; none for an unplaced one. */
static inline uint64_t berth_pattern(struct berth berth, int ship)
{
    static const uint64_t lines[] = {[ACROSS] = 0x1F, [DOWN] = 0x10040100401};
    return lines[berth.step] & ((UINT64_C(1) << (unsigned)(ship_length(ship) * berth.step)) - 1);
}

static inline struct squares berth_squares(struct berth berth, int ship)
{
    return squares_from(berth.bow, berth_pattern(berth, ship));
}

/* How many berths an empty board has for a ship, and each by number: those across come first. */
int berth_count(int ship);
struct berth berth_numbered(int ship, int number);
struct berth berth_at_random(int ship, struct rng *rng);

/* Finds the berth given by its two ends or by all of its squares, in any order. */
enum berth_fault berth_through(int ship, const struct location *locations, int count,
                               struct berth *berth);

struct squares fleet_squares(const struct fleet *fleet);

/* The ship on a square, or NO_SHIP. */
int fleet_ship_at(const struct fleet *fleet, int square);

/* A ship that is in the way of putting `ship` at `berth`, or NO_SHIP. */
int fleet_obstacle(const struct fleet *fleet, int ship, struct berth berth);

/* The set of ships that are not placed yet. */
unsigned fleet_unplaced(const struct fleet *fleet);

/* Places the unplaced ships, uniformly over all the ways in which that can be done. */
void fleet_complete(struct fleet *fleet, struct rng *rng);

/* Likewise, with each berth from `draw`: a fleet is as likely as the product of its berths. */
typedef struct berth berth_drawer(int ship, struct rng *rng);
void fleet_complete_with(struct fleet *fleet, struct rng *rng, berth_drawer *draw);

#endif
