/* Moves that will work, so that a newcomer can copy them. */
#ifndef SERVER_VIEWS_EXAMPLES_H
#define SERVER_VIEWS_EXAMPLES_H

#include "server/views/view.h"

struct example {
    char text[LARGEST_SALVO * sizeof "Z26"];
};

/* The first that is not placed. */
int example_ship(const struct view *view);

/* As "A1 down", with `across` as that direction's word; empty if the ship has no room left. */
struct example example_position(const struct view *view, int ship, const char *across);

/* The cells for a whole FIRE. */
struct example example_shots(const struct view *view);

/* As many of its cells as fit in a sentence, and then "..." for the others. */
struct example example_shortened(struct example cells);

/* Those of the FIRE that waits for the other player, with `separator` between them; or empty. */
struct example pending_shots(const struct view *view, char separator);

#endif
