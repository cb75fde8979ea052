/* A referee and its sessions, driven with no socket and a clock that the test moves. */
#ifndef TESTS_SUPPORT_SESSIONS_H
#define TESTS_SUPPORT_SESSIONS_H

#include "server/commands/commands.h"
#include "server/commands/internal.h"
#include "tests/support/testing.h"

extern struct referee referee;
extern int wakes; /* how often a waiting command has been answered */

/* Closes the last referee, if any, and opens one. Settings left at zero get the defaults,
 * but for the archive. */
void open_referee(struct referee_settings settings);
void close_referee(void);

/* A new session in script mode, or a greeted one in human mode. They last as the referee does. */
struct session *join(void);
struct session *join_as_human(void);

/* Runs one line and returns all that the session has written, until the next call. */
const char *ask(struct session *session, const char *line);
const char *heard(struct session *session);

/* Fails on a line of over 80 columns, not counting colours. */
void assert_fits_80_columns(const char *text);

/* Moves the clock on, and does all that falls due. */
void pass_time(micros time);

/* Makes the ids and seeds of the next command repeatable. */
void seed_entropy(struct rng *rng);

/* FIRE at the classic_cell of that number. */
const char *fire_at(struct session *session, int cell);

/* The first classic_cell after `cell` where the side has a ship, or has water; -1 if none is. */
int next_ship_cell(const struct session *session, int side, int cell);
int next_water_cell(const struct session *session, int side, int cell);

/* A side's fleet, in the session's game of Battleship. */
struct board *board_of(const struct session *session, int side);

#endif
