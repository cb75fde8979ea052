/* A Markov chain over legal layouts, each of whose moves keeps the uniform distribution. */
#ifndef PROTOCOL_RULES_LAYOUT_CHAIN_H
#define PROTOCOL_RULES_LAYOUT_CHAIN_H

#include "protocol/rules/sketch.h"

/* Runs it, with a fixed effort, from a complete sketch that has a ship to move. */
void layout_mix(struct sketch *sketch, struct dice *dice);

#endif
