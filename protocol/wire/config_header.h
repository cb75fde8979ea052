/* Knows the header row of a table of ships by its usual words. */
#ifndef PROTOCOL_WIRE_CONFIG_HEADER_H
#define PROTOCOL_WIRE_CONFIG_HEADER_H

#include "protocol/base/base.h"

enum config_header {
    HEADER_NONE,
    HEADER_USUAL,
    HEADER_COLUMN_FIRST, /* its cells would be misread, since ours have the row first */
};

/* A header names the ship and where it lies, and has no other word and no digit. So a ship's line,
 * however mistyped, is never taken for one. */
enum config_header config_header_in(struct text line);

#endif
