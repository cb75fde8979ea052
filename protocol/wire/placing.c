#include "protocol/wire/placing.h"

#define BOARD_EXTENT "rows go from A to J, and columns from 1 to 10"

bool aim_at(struct cell cell, int *square, struct refusal *why)
{
    if (!location_within(cell_location(cell), BOARD_SIDE))
        return REFUSE(why, ERR_OFF_BOARD, "that cell is off the board; " BOARD_EXTENT);
    *square = square_at(cell_location(cell));
    return true;
}

/* A direction stands for the ship's far end. */
static int list_locations(const struct placement *placement, struct location *locations)
{
    locations[0] = cell_location(placement->cells[0]);
    struct cell heading = placement->heading;
    if (heading.row != 0 || heading.column != 0) {
        int steps = ship_length(placement->ship) - 1;
        locations[1] = (struct location){locations[0].row + steps * heading.row,
                                         locations[0].column + steps * heading.column};
        return 2;
    }
    int count = 1;
    for (; count < placement->cell_count && count < PLACEMENT_CELL_LIMIT; count++)
        locations[count] = cell_location(placement->cells[count]);
    return count;
}

static bool explain(enum position_fault fault, int ship, struct refusal *why)
{
    const char *name = ship_name(ship);
    int length = ship_length(ship);
    switch (fault) {
    case POSITION_OFF_BOARD:
        return REFUSE(why, ERR_OFF_BOARD, "the %s (%d cells) would be off the board; " BOARD_EXTENT,
                      name, length);
    case POSITION_DIAGONAL:
        return REFUSE(why, ERR_DIAGONAL,
                      "the %s cannot be diagonal or bent; keep it in one row or one column", name);
    case POSITION_REPEATED_SQUARE:
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "a cell is given twice; the %s has length %d, so it needs %d different cells",
                      name, length, length);
    case POSITION_WRONG_LENGTH:
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "the %s has length %d; give all %d cells, its two ends (A1 A%d), or a cell "
                      "and a direction (A1 down)",
                      name, length, length, length);
    case POSITION_GAP:
        return REFUSE(why, ERR_GAP, "the %s has a gap; its %d cells must be next to each other",
                      name, length);
    case POSITION_FINE:
        break;
    }
    return true;
}

bool place_ship(struct fleet *fleet, const struct placement *placement, struct refusal *why)
{
    int ship = placement->ship;
    if (ship == UNKNOWN_SHIP)
        return REFUSE(why, ERR_UNKNOWN_SHIP,
                      "unknown ship '%s'; the ships are A (carrier), B (battleship), F (frigate), "
                      "S (submarine) and M (minesweeper)",
                      text_quote(placement->ship_word).text);
    struct location locations[PLACEMENT_CELL_LIMIT];
    int count = list_locations(placement, locations);
    struct position position = {0};
    if (!explain(position_through(ship, locations, count, &position), ship, why))
        return false;
    int other = fleet_obstacle(fleet, ship, position);
    if (other != NO_SHIP) {
        struct position taken = fleet->positions[other];
        return REFUSE(why, ERR_OVERLAP,
                      "the %s would overlap the %s, which lies on %s-%s; choose free cells",
                      ship_name(ship), ship_name(other), square_name(taken.bow).text,
                      square_name(position_square(taken, ship_length(other) - 1)).text);
    }
    fleet->positions[ship] = position;
    return true;
}
