#include "protocol/rules/fleet.h"

static int bows_in_a_line(int ship)
{
    return BOARD_SIDE - ship_length(ship) + 1;
}

int position_count(int ship)
{
    return 2 * BOARD_SIDE * bows_in_a_line(ship);
}

struct position position_numbered(int ship, int number)
{
    int line = number / bows_in_a_line(ship);
    int offset = number % bows_in_a_line(ship);
    if (line < BOARD_SIDE)
        return (struct position){(uint8_t)square_at((struct location){line, offset}), ACROSS};
    return (struct position){(uint8_t)square_at((struct location){offset, line - BOARD_SIDE}),
                             DOWN};
}

/* What a list of locations on the board has in common. */
struct outline {
    int first;
    int last;
    bool one_row;
    bool one_column;
    bool repeats;
};

static struct outline outline_of(const struct location *locations, int count)
{
    struct outline outline = {BOARD_SQUARES, 0, true, true, false};
    struct squares seen = {{0}};
    for (int i = 0; i < count; i++) {
        int square = square_at(locations[i]);
        outline.first = square < outline.first ? square : outline.first;
        outline.last = square > outline.last ? square : outline.last;
        outline.one_row &= locations[i].row == locations[0].row;
        outline.one_column &= locations[i].column == locations[0].column;
        outline.repeats |= squares_has(seen, square);
        squares_add(&seen, square);
    }
    return outline;
}

enum position_fault position_through(int ship, const struct location *locations, int count,
                                     struct position *position)
{
    for (int i = 0; i < count; i++) {
        if (!location_within(locations[i], BOARD_SIDE))
            return POSITION_OFF_BOARD;
    }
    struct outline outline = outline_of(locations, count);
    if (!outline.one_row && !outline.one_column)
        return POSITION_DIAGONAL;
    if (outline.repeats)
        return POSITION_REPEATED_SQUARE;
    int step = outline.one_row ? ACROSS : DOWN;
    int span = (outline.last - outline.first) / step + 1;
    if ((count == 2 ? span : count) != ship_length(ship))
        return POSITION_WRONG_LENGTH;
    if (span != ship_length(ship))
        return POSITION_GAP;
    *position = (struct position){(uint8_t)outline.first, (uint8_t)step};
    return POSITION_FINE;
}

struct squares fleet_squares(const struct fleet *fleet)
{
    struct squares all = {{0}};
    for (int ship = 0; ship < SHIP_COUNT; ship++)
        all = squares_union(all, position_squares(fleet->positions[ship], ship));
    return all;
}

int fleet_ship_at(const struct fleet *fleet, int square)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (squares_has(position_squares(fleet->positions[ship], ship), square))
            return ship;
    }
    return NO_SHIP;
}

int fleet_obstacle(const struct fleet *fleet, int ship, struct position position)
{
    struct squares wanted = position_squares(position, ship);
    for (int other = 0; other < SHIP_COUNT; other++) {
        if (other != ship && squares_meet(wanted, position_squares(fleet->positions[other], other)))
            return other;
    }
    return NO_SHIP;
}

unsigned fleet_unplaced(const struct fleet *fleet)
{
    unsigned ships = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (fleet->positions[ship].step == UNPLACED)
            ships |= ship_bit(ship);
    }
    return ships;
}

static bool try_to_complete(struct fleet *fleet, struct squares taken, struct rng *rng,
                            position_drawer *draw)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (fleet->positions[ship].step != UNPLACED)
            continue;
        fleet->positions[ship] = draw(ship, rng);
        struct squares wanted = position_squares(fleet->positions[ship], ship);
        if (squares_meet(wanted, taken))
            return false;
        taken = squares_union(taken, wanted);
    }
    return true;
}

void fleet_complete_with(struct fleet *fleet, struct rng *rng, position_drawer *draw)
{
    /* Drawing only the ship that clashed again would favour crowded fleets. */
    const struct fleet given = *fleet;
    struct squares taken = fleet_squares(&given);
    while (!try_to_complete(fleet, taken, rng, draw))
        *fleet = given;
}

struct position position_at_random(int ship, struct rng *rng)
{
    return position_numbered(ship, rng_below(rng, position_count(ship)));
}

void fleet_complete(struct fleet *fleet, struct rng *rng)
{
    fleet_complete_with(fleet, rng, position_at_random);
}
