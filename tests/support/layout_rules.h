/* Rules to try layouts on. */
#ifndef TESTS_SUPPORT_LAYOUT_RULES_H
#define TESTS_SUPPORT_LAYOUT_RULES_H

#include "protocol/rules/dice.h"
#include "protocol/rules/rules.h"

/* From options that must be right, such as "size=5 fleet=3,2". */
struct rules layout_rules_from(const char *options);

/* Any board and fleet, which may well not fit. */
struct rules layout_rules_at_random(struct dice *dice);

/* A fleet that fits but is tight: long ships are dropped on a board until it or the fleet is full.
 */
struct rules layout_rules_that_fit(struct dice *dice);

#endif
