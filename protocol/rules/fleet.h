/* Ships, and where they may lie: along a row or a column, and as near each other as the rules say.
 */
#ifndef PROTOCOL_RULES_FLEET_H
#define PROTOCOL_RULES_FLEET_H

#include "protocol/rules/rules.h"

/* Each is also the distance to a ship's next square. A ship of one square lies across. */
enum heading { UNPLACED = 0, ACROSS = 1, DOWN = ROW_STRIDE };

struct position {
    uint16_t bits; /* its bow, and above that its heading */
};

/* A zeroed fleet has no ship placed. */
struct fleet {
    struct position positions[MOST_SHIPS];
};

enum position_fault {
    POSITION_FINE,
    POSITION_OFF_BOARD,
    POSITION_DIAGONAL,
    POSITION_WRONG_LENGTH,
    POSITION_REPEATED_SQUARE,
    POSITION_GAP,
};

/* How near two ships are. */
enum contact { CONTACT_NONE, CONTACT_CORNER, CONTACT_SIDE, CONTACT_OVERLAP };

enum { HEADING_AT = 10 };

/* The bow is the top or left end. */
static inline struct position position_at(int bow, enum heading heading)
{
    return (struct position){(uint16_t)((unsigned)bow | (unsigned)heading << HEADING_AT)};
}

static inline int position_bow(struct position position)
{
    return position.bits & ((1 << HEADING_AT) - 1);
}

static inline enum heading position_heading(struct position position)
{
    return (enum heading)(position.bits >> HEADING_AT);
}

/* The square that is `index` steps from the bow. */
static inline int position_square(struct position position, int index)
{
    return position_bow(position) + index * (int)position_heading(position);
}

/* For a ship that is placed. Turning the distance round takes any odd columns out of range. */
static inline bool position_covers(struct position position, int length, int square)
{
    uint32_t distance = (uint32_t)(square - position_bow(position));
    uint32_t rows = distance / ROW_STRIDE | distance << 27U;
    return (position_heading(position) == DOWN ? rows : distance) < (uint32_t)length;
}

/* How many positions an empty board has for a ship, and each by number: those across come first. */
int position_count(const struct rules *rules, int ship);
struct position position_numbered(const struct rules *rules, int ship, int number);

/* Finds the position given by its two ends or by all of its squares, in any order. */
enum position_fault position_through(const struct rules *rules, int ship,
                                     const struct location *locations, int count,
                                     struct position *position);

enum contact position_contact(struct position one, int one_length, struct position other,
                              int other_length);

/* Of eight ships from `first`, all tried at once: a loop would cost a busy server a twentieth of
 * its speed. */
static inline int fleet_ship_among(const struct rules *rules, const struct fleet *fleet, int first,
                                   int square)
{
    typedef uint16_t lanes __attribute__((vector_size(16)));
    typedef uint8_t narrow_lanes __attribute__((vector_size(8)));
    lanes bits;
    narrow_lanes lengths;
    __builtin_memcpy(&bits, &fleet->positions[first], sizeof bits);
    __builtin_memcpy(&lengths, &rules->lengths[first], sizeof lengths);
    lanes across = (uint16_t)square - (bits & ((1 << HEADING_AT) - 1));
    lanes down = across / ROW_STRIDE | across << 11; /* out of range in any other column */
    lanes limit = __builtin_convertvector(lengths, lanes);
    lanes heading = bits >> HEADING_AT;
    lanes covers =
        (lanes)(((heading == ACROSS) & (across < limit)) | ((heading == DOWN) & (down < limit)));
    covers &= (lanes){1, 2, 3, 4, 5, 6, 7, 8};
    uint64_t halves[2];
    __builtin_memcpy(halves, &covers, sizeof halves);
    uint64_t sum = (halves[0] | halves[1]) * UINT64_C(0x0001000100010001) >> 48U;
    return sum == 0 ? NO_SHIP : first + (int)sum - 1;
}

/* The ship on a square, or NO_SHIP. */
static inline int fleet_ship_at(const struct rules *rules, const struct fleet *fleet, int square)
{
    int ship = fleet_ship_among(rules, fleet, 0, square);
    return ship != NO_SHIP || rules->ship_count <= 8
               ? ship
               : fleet_ship_among(rules, fleet, MOST_SHIPS - 8, square);
}

/* The nearest ship that is too near for `ship` to lie at `position`, or NO_SHIP. */
int fleet_obstacle(const struct rules *rules, const struct fleet *fleet, int ship,
                   struct position position);

/* The set of ships that are not placed yet. */
unsigned fleet_unplaced(const struct rules *rules, const struct fleet *fleet);

/* The first ship that lies off the board or too near another, or NO_SHIP. */
int fleet_misplaced(const struct rules *rules, const struct fleet *fleet);

#endif
