/* Which ship a config file means by "destroyer", which is 2 long in one edition of the board game
 * and 3 in another. The whole file is counted first, so the order of its lines does not matter. */
#ifndef PROTOCOL_WIRE_CONFIG_DESTROYER_H
#define PROTOCOL_WIRE_CONFIG_DESTROYER_H

#include "protocol/wire/config_ships.h"

/* Sets of ships. Starts zeroed. */
struct ships_seen {
    unsigned named;    /* given under a name that has one meaning */
    unsigned measured; /* given as a destroyer's cells: the frigate for 3, the minesweeper for 2 */
};

void ships_seen_add(struct ships_seen *seen, const struct ship_line *ship);

/* Sets the ship of a destroyer's placement, or says why it cannot and what to write. */
bool destroyer_settle(const struct ships_seen *seen, struct ship_line *line);

#endif
