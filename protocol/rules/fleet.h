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

/* The ship on a square, or NO_SHIP. */
static inline int fleet_ship_at(const struct rules *rules, const struct fleet *fleet, int square)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (position_covers(fleet->positions[ship], rules->lengths[ship], square) &&
            position_heading(fleet->positions[ship]) != UNPLACED)
            return ship;
    }
    return NO_SHIP;
}

/* The nearest ship that is too near for `ship` to lie at `position`, or NO_SHIP. */
int fleet_obstacle(const struct rules *rules, const struct fleet *fleet, int ship,
                   struct position position);

/* The set of ships that are not placed yet. */
unsigned fleet_unplaced(const struct rules *rules, const struct fleet *fleet);

/* The first ship that lies off the board or too near another, or NO_SHIP. */
int fleet_misplaced(const struct rules *rules, const struct fleet *fleet);

#endif
