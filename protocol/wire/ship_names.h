/* What the ships of a fleet are called. The classic fleet has its own letters, A B F S M. Any other
 * is lettered from A, longest first, without the O that would read as a miss. */
#ifndef PROTOCOL_WIRE_SHIP_NAMES_H
#define PROTOCOL_WIRE_SHIP_NAMES_H

#include "protocol/base/base.h"
#include "protocol/rules/rules.h"

/* A capital for each ship, in their order. There may be more than the fleet needs. */
const char *ship_letters(const struct rules *rules);

/* Such as "aircraft carrier". */
const char *ship_name(const struct rules *rules, int ship);

/* The one word to type, such as "carrier". */
const char *ship_keyword(const struct rules *rules, int ship);

/* By letter or keyword; NO_SHIP if neither. */
int ship_find(const struct rules *rules, struct text word);

#endif
