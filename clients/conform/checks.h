/* The tables of checks, and the openings that their scripts share. A row is a name and a section,
 * a sentence, and a script, whose language script.c describes. A row of zeros ends a table.
 *
 * A script need not say what is to come back, as the referee knows. It sends nothing that the core
 * leaves open, and as little else as it can, so that one fault fails few checks. Users pick checks
 * by name, so a name is never changed. */
#ifndef CLIENTS_CONFORM_CHECKS_H
#define CLIENTS_CONFORM_CHECKS_H

#include "clients/conform/internal.h"

#define ROBOTS_1 "NEW robots seed=1; "
#define SCRIPT "MODE script; "
#define SEA "NEW battleship seed=1; "
#define FOUR_SHIPS "PLACE A A1 A5; PLACE B C1 C4; PLACE F E1 E3; PLACE S G1 G3; "
#define FLEET FOUR_SHIPS "PLACE M I1 I2; "
#define BATTLE SEA FLEET
/* The first game shows the enemy's fleet, and the second has the same. */
#define KNOWN_BATTLE SEA "RESIGN; REVEAL; " BATTLE
#define WON_BATTLE KNOWN_BATTLE "!shell ABFSM; "
#define SHOWN SEA "RESIGN; REVEAL"
#define FIRST_SHOT "FIRE B3 shot=1 => OK * cell=B3 state=playing shots=1; "
#define TEN(text) text text text text text text text text text text

extern const struct conform_check lines_checks[];
extern const struct conform_check robots_checks[];
extern const struct conform_check placing_checks[];
extern const struct conform_check firing_checks[];
extern const struct conform_check scripted_checks[];
extern const struct conform_check resume_checks[];
extern const struct conform_check rooms_checks[];
extern const struct conform_check rules_checks[];
extern const struct conform_check repeat_checks[];

#endif
