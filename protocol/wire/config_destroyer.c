#include "protocol/wire/config_destroyer.h"

#include "protocol/rules/fleet.h"

#include <stdlib.h>

/* By all of its cells or by its two ends; 1 if only its first cell is given. */
static int written_length(const struct placement *placement)
{
    if (placement->cell_count != 2)
        return placement->cell_count;
    int rows = abs(placement->cells[0].row - placement->cells[1].row);
    int columns = abs(placement->cells[0].column - placement->cells[1].column);
    return (rows > columns ? rows : columns) + 1;
}

static int ship_of_length(int length)
{
    if (length == classic_rules.lengths[FRIGATE])
        return FRIGATE;
    return length == classic_rules.lengths[MINESWEEPER] ? MINESWEEPER : NO_SHIP;
}

void ships_seen_add(struct ships_seen *seen, const struct ship_line *ship)
{
    if (ship->number != NO_SHIP)
        seen->named |= ship_bit(ship->number);
    if (!ship->is_destroyer || ship->fault_at)
        return;
    int measured = ship_of_length(written_length(&ship->placement));
    if (measured != NO_SHIP)
        seen->measured |= ship_bit(measured);
}

static bool has(unsigned ships, int ship)
{
    return (ships & ship_bit(ship)) != 0;
}

/* Next to a cruiser, a destroyer of 3 is the fleet's other ship of that length. */
static int ship_for_three(const struct ships_seen *seen)
{
    return has(seen->named, FRIGATE) && !has(seen->named, SUBMARINE) ? SUBMARINE : FRIGATE;
}

static bool settle_by_cells(const struct ships_seen *seen, struct ship_line *line)
{
    const struct placement *placement = &line->placement;
    struct refusal *why = &line->why;
    int ship = ship_of_length(written_length(placement));
    if (ship == NO_SHIP)
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "a destroyer has length 2 or 3, not %d; give its two ends, as in A1 A2 or "
                      "A1 A3",
                      written_length(placement));
    line->number = ship == FRIGATE ? ship_for_three(seen) : ship;
    return true;
}

static int ship_left_open(const struct ships_seen *seen)
{
    unsigned taken = seen->named | seen->measured;
    if (has(seen->measured, FRIGATE))
        taken |= ship_bit(ship_for_three(seen));
    if (!has(taken, FRIGATE))
        return FRIGATE;
    if (!has(taken, MINESWEEPER))
        return MINESWEEPER;
    return has(taken, SUBMARINE) ? NO_SHIP : SUBMARINE;
}

bool destroyer_settle(const struct ships_seen *seen, struct ship_line *line)
{
    const struct placement *placement = &line->placement;
    struct refusal *why = &line->why;
    if (placement->cell_count > 1)
        return settle_by_cells(seen, line);
    unsigned taken = seen->named | seen->measured;
    if (!has(taken, FRIGATE) && !has(taken, MINESWEEPER))
        return REFUSE(why, ERR_UNKNOWN_SHIP,
                      "a destroyer has length 2 in one edition and 3 in another, and the rest of "
                      "the file leaves both open; write 'patrol boat' for 2 or 'cruiser' for 3, "
                      "or give its two ends");
    line->number = ship_left_open(seen);
    if (line->number == NO_SHIP)
        return REFUSE(why, ERR_UNKNOWN_SHIP,
                      "a destroyer has length 2 or 3, and the file already has all three such "
                      "ships; delete a line, or write 'carrier' for 5 or 'battleship' for 4");
    return true;
}
