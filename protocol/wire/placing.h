/* Puts a ship where a written placement says. A config file's line and PLACE share this, so
 * both follow the same rules and get the same explanations. */
#ifndef PROTOCOL_WIRE_PLACING_H
#define PROTOCOL_WIRE_PLACING_H

#include "protocol/rules/fleet.h"
#include "protocol/wire/placement.h"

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

/* Places or moves the ship. A refusal leaves the fleet as it was. */
bool place_ship(struct fleet *fleet, const struct placement *placement, struct refusal *why);

/* The square of a cell that is on the board; ERR_OFF_BOARD otherwise. */
bool aim_at(struct cell cell, int *square, struct refusal *why);

#endif
