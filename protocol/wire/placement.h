/* How a ship is placed in words: the arguments of PLACE, which are also
 * a line of a config file. Whether the ship may lie there is for the rules to say. */
#ifndef PROTOCOL_WIRE_PLACEMENT_H
#define PROTOCOL_WIRE_PLACEMENT_H

#include "protocol/wire/cell.h"
#include "protocol/wire/refusal.h"

/* Cells past the limit are counted but not kept: no ship is that long. */
enum { PLACEMENT_CELL_LIMIT = 27 };

struct placement {
    struct text ship_word;
    struct cell cells[PLACEMENT_CELL_LIMIT];
    const char *written_at[PLACEMENT_CELL_LIMIT]; /* for messages that point at a cell */
    int cell_count;
    struct cell heading; /* one step from the only cell, or {0, 0} if no direction was given */
};

/* Consumes all of `rest`, or refuses with ERR_SYNTAX and leaves `rest` at the fault. */
bool placement_parse(struct text *rest, struct placement *placement, struct refusal *why);

/* Refuses what stands at the start of `rest`, where a cell was expected. */
bool refuse_as_cell(struct text rest, struct refusal *why);

#endif
