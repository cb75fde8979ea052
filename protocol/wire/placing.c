#include "protocol/wire/placing.h"

#include <stdio.h>

#define EXTENT "rows go from A to %c, and columns from 1 to %d"
#define EXTENT_OF(rules) 'A' + (rules)->rows - 1, (rules)->columns

bool refuse_off_board(const struct rules *rules, struct refusal *why)
{
    if (rules_kind(rules) == KIND_ROBOTS)
        return REFUSE(why, ERR_OFF_BOARD,
                      "that cell is off the field; rows go from A to %c (or 1 to %d), and columns "
                      "from 1 to %d",
                      'A' + rules->rows - 1, rules->rows, rules->columns);
    return REFUSE(why, ERR_OFF_BOARD, "that cell is off the board; " EXTENT, EXTENT_OF(rules));
}

/* A direction stands for the ship's far end. */
static int list_locations(const struct placement *placement, int length, struct location *locations)
{
    locations[0] = cell_location(placement->cells[0]);
    struct cell heading = placement->heading;
    if (heading.row != 0 || heading.column != 0) {
        locations[1] = (struct location){locations[0].row + (length - 1) * heading.row,
                                         locations[0].column + (length - 1) * heading.column};
        return 2;
    }
    int count = 1;
    for (; count < placement->cell_count && count < PLACEMENT_CELL_LIMIT; count++)
        locations[count] = cell_location(placement->cells[count]);
    return count;
}

static bool explain(const struct rules *rules, enum position_fault fault, int ship,
                    struct refusal *why)
{
    const char *name = ship_name(rules, ship);
    int length = rules->lengths[ship];
    switch (fault) {
    case POSITION_OFF_BOARD:
        return REFUSE(why, ERR_OFF_BOARD, "the %s (%d cell%s) would be off the board; " EXTENT,
                      name, length, length == 1 ? "" : "s", EXTENT_OF(rules));
    case POSITION_DIAGONAL:
        return REFUSE(why, ERR_DIAGONAL,
                      "the %s cannot be diagonal or bent; keep it in one row or one column", name);
    case POSITION_REPEATED_SQUARE:
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "a cell is given twice; the %s has length %d, so it needs %d different cells",
                      name, length, length);
    case POSITION_WRONG_LENGTH:
        if (length == 1)
            return REFUSE(why, ERR_WRONG_LENGTH, "the %s has length 1; give just its cell", name);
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

static bool refuse_ship(const struct rules *rules, struct text word, struct refusal *why)
{
    char list[256] = "";
    for (int ship = 0, length = 0; ship < rules->ship_count; ship++) {
        const char *before = ship == 0 ? "" : ship + 1 < rules->ship_count ? ", " : " and ";
        length += snprintf(list + length, sizeof list - (size_t)length, "%s%c (%s)", before,
                           ship_letters(rules)[ship], ship_keyword(rules, ship));
    }
    return REFUSE(why, ERR_UNKNOWN_SHIP, "'%s' is not a ship; the ships are %s",
                  text_quote(word).text, list);
}

static bool check_neighbours(const struct rules *rules, const struct fleet *fleet, int ship,
                             struct position position, struct refusal *why)
{
    int other = fleet_obstacle(rules, fleet, ship, position);
    if (other == NO_SHIP)
        return true;
    struct position taken = fleet->positions[other];
    bool overlaps = position_contact(position, rules->lengths[ship], taken,
                                     rules->lengths[other]) == CONTACT_OVERLAP;
    const char *advice = overlaps                   ? "choose free cells"
                         : rules->touch == TOUCH_NO ? "ships may not touch, even at a corner"
                                                    : "ships may touch only at a corner";
    return REFUSE(why, overlaps ? ERR_OVERLAP : ERR_TOUCHING,
                  "the %s would %s the %s, which lies on %s-%s; %s", ship_name(rules, ship),
                  overlaps ? "overlap" : "touch", ship_name(rules, other),
                  square_name(position_bow(taken)).text,
                  square_name(position_square(taken, rules->lengths[other] - 1)).text, advice);
}

bool place_ship(const struct rules *rules, struct fleet *fleet, int ship,
                const struct placement *placement, struct refusal *why)
{
    if (ship == NO_SHIP)
        return refuse_ship(rules, placement->ship_word, why);
    struct location locations[PLACEMENT_CELL_LIMIT];
    int count = list_locations(placement, rules->lengths[ship], locations);
    struct position position = {0};
    if (!explain(rules, position_through(rules, ship, locations, count, &position), ship, why) ||
        !check_neighbours(rules, fleet, ship, position, why))
        return false;
    fleet->positions[ship] = position;
    return true;
}

bool check_fleet_fits(const struct rules *rules, const struct fleet *fleet, struct refusal *why)
{
    int ship = fleet_misplaced(rules, fleet);
    return ship == NO_SHIP || (check_neighbours(rules, fleet, ship, fleet->positions[ship], why) &&
                               explain(rules, POSITION_OFF_BOARD, ship, why));
}
