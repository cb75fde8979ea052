/* Leagues, for tests that drive sessions. */
#ifndef TESTS_SUPPORT_LEAGUES_H
#define TESTS_SUPPORT_LEAGUES_H

#include "tests/support/sessions.h"

/* Its players are ann, bob, cy, dee and the admin boss, each with the key NAME-key. */
const char *write_players_file(void);

struct session *log_in(const char *name);

/* Has both join the league "cup", and sees them paired, with `first` in the first seat. */
void pair_in_cup(struct session *first, struct session *second);

/* A whole match of the league, which `loser` resigns. */
void beat_in_cup(struct session *winner, struct session *loser);

#endif
