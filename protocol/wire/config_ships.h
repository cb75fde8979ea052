/* A ship's line in a config file: what PLACE takes, and also a table's row, and the names that the
 * ships have in the board game's editions. */
#ifndef PROTOCOL_WIRE_CONFIG_SHIPS_H
#define PROTOCOL_WIRE_CONFIG_SHIPS_H

#include "protocol/wire/config_lines.h"
#include "protocol/wire/placement.h"
#include "protocol/wire/ship_names.h"

struct ship_line {
    struct placement placement;
    int number;             /* NO_SHIP if it is unknown, or a destroyer that is not settled */
    struct text other_name; /* as written, if PLACE would not know it; else empty */
    bool is_destroyer;
    const char *fault_at; /* NULL if the line is well formed */
    struct refusal why;
};

/* Whether the line starts with a word rather than a cell. */
bool ship_line_is(const struct config_line *line);

/* Only the classic fleet's ships have other names. The result points into `line`, whose separators
 * may be rewritten. */
void ship_line_parse(const struct rules *rules, struct config_line *line, struct ship_line *ship);

#endif
