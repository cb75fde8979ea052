/* Splits a config file into lines, without what editors and spreadsheets add to them. */
#ifndef PROTOCOL_WIRE_CONFIG_LINES_H
#define PROTOCOL_WIRE_CONFIG_LINES_H

#include "protocol/base/base.h"

enum { CONFIG_SIZE_LIMIT = 64 * 1024 };

struct config_line {
    struct text text; /* what the line says, within `bytes`; empty if nothing */
    char bytes[CONFIG_SIZE_LIMIT];
};

/* Consumes a line of `rest`, which is no longer than the limit, and copies it with each byte in its
 * column. Quotes and no-break spaces become blanks, and a run of commas and semicolons one comma.
 * The text leaves out a byte-order mark, a comment, and the blanks and commas at either end. */
void config_line_take(struct text *rest, struct config_line *line);

/* Three dots, or the one character for them, and nothing else. */
bool config_line_is_ellipsis(const struct config_line *line);

#endif
