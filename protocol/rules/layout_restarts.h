/* Exactly uniform layouts: every ship is drawn anywhere on the board, and at a clash all start
 * again. */
#ifndef PROTOCOL_RULES_LAYOUT_RESTARTS_H
#define PROTOCOL_RULES_LAYOUT_RESTARTS_H

#include "protocol/rules/sketch.h"

/* False, with no change, if `work` does not suffice. Every ship must have a position on an empty
 * board. */
bool layout_by_restarts(struct sketch *sketch, struct dice *dice, int work);

#endif
