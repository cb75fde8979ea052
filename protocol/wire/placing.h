/* Puts a ship where a written placement says. A config file's line and PLACE share this, so
 * both follow the same rules and get the same explanations. */
#ifndef PROTOCOL_WIRE_PLACING_H
#define PROTOCOL_WIRE_PLACING_H

#include "protocol/rules/fleet.h"
#include "protocol/wire/placement.h"
#include "protocol/wire/ship_names.h"

static inline struct location cell_location(struct cell cell)
{
    return (struct location){cell.row, cell.column};
}

static inline struct cell_name location_name(struct location location)
{
    return cell_name((struct cell){location.row, location.column});
}

static inline struct cell_name square_name(int square)
{
    return location_name(square_location(square));
}

/* Places or moves `ship`, which is NO_SHIP if the placement's word names none. A refusal leaves the
 * fleet as it was. */
bool place_ship(const struct rules *rules, struct fleet *fleet, int ship,
                const struct placement *placement, struct refusal *why);

/* Refuses a fleet that was placed under other rules, unless these allow it too. */
bool check_fleet_fits(const struct rules *rules, const struct fleet *fleet, struct refusal *why);

bool refuse_off_board(const struct rules *rules, struct refusal *why);

/* The square of a cell that is on the board; ERR_OFF_BOARD otherwise. */
static inline bool aim_at(const struct rules *rules, struct cell cell, int *square,
                          struct refusal *why)
{
    *square = square_at(cell_location(cell));
    return rules_have(rules, cell_location(cell)) || refuse_off_board(rules, why);
}

#endif
