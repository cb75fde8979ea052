/* A fleet that is being laid out. The ships that were given come first and never move; the others
 * follow, longest first. */
#ifndef PROTOCOL_RULES_SKETCH_H
#define PROTOCOL_RULES_SKETCH_H

#include "protocol/rules/dice.h"
#include "protocol/rules/span.h"

struct sketch {
    const struct rules *rules;
    int given;
    int count;
    uint8_t ships[MOST_SHIPS]; /* as the rules number them */
    uint8_t lengths[MOST_SHIPS];
    uint64_t spans[MOST_SHIPS];
};

void sketch_start(struct sketch *sketch, const struct rules *rules, const struct fleet *fleet);

/* Copies the positions of a complete sketch to the fleet that it started from. */
void sketch_finish(const struct sketch *sketch, struct fleet *fleet);

/* How many of the ships to be placed, up to and with this one, are of its length. */
int sketch_rank(const struct sketch *sketch, int ship);

/* Lets ships of equal length trade places at random. */
void sketch_shuffle(struct sketch *sketch, struct dice *dice);

#endif
