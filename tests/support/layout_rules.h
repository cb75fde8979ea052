/* Makes sets of rules for the tests and the benchmark of random fleets. */
#ifndef TESTS_SUPPORT_LAYOUT_RULES_H
#define TESTS_SUPPORT_LAYOUT_RULES_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/rng.h"

/* Parses options such as "size=5 fleet=3,2", and aborts if they are wrong. */
struct rules layout_rules_from(const char *options);

/* Draws any board and any fleet. The fleet often does not fit. */
struct rules layout_rules_at_random(struct dice *dice);

/* Draws a fleet that is known to fit, but only just. Long ships are dropped on a random board until
 * the board is full or the fleet can have no more ships. */
struct rules layout_rules_that_fit(struct dice *dice);

#endif
