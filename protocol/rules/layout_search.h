/* Searches for layouts of crowded boards. Here, layouts are the same if only ships of equal length
 * have traded places. */
#ifndef PROTOCOL_RULES_LAYOUT_SEARCH_H
#define PROTOCOL_RULES_LAYOUT_SEARCH_H

#include "protocol/rules/sketch.h"

enum { TOO_MANY_LAYOUTS = -1 };

/* Goes through all layouts, leaves a uniform one in the sketch, and returns their number. If `work`
 * does not suffice, it is TOO_MANY_LAYOUTS and the sketch is as it was. */
int layout_by_listing(struct sketch *sketch, struct dice *dice, int work);

/* Looks for any layout, with a fixed effort and always in the same way. */
bool layout_by_search(struct sketch *sketch);

#endif
