/* Seeded tournaments between made-up bots of known strength, to try the verdicts on. */
#ifndef TESTS_SUPPORT_SIMULATION_H
#define TESTS_SUPPORT_SIMULATION_H

#include "clients/arena/statistics.h"
#include "protocol/rating/rating.h"

enum { SIMULATED_BOTS = 32 };

/* Who meets whom: all, only the first, or those one or two places apart. */
enum schedule { SCHEDULE_ALL, SCHEDULE_GAUNTLET, SCHEDULE_SPARSE };

struct simulated_duels {
    int count, games; /* a pair */
    enum schedule schedule;
    double draws; /* their share between equals */
    const double *elo;
};

/* From 0 up to 1. */
double simulated_uniform(void);

/* The first's points from one game. */
double simulated_duel(double elo_ahead, double draws);

/* Fills a cross table. */
void simulate_duels(const struct simulated_duels *duels, double *points);

/* Whether Holm's method finds a gap between two of equal `elo`. At most SIMULATED_BOTS. */
bool simulated_false_verdict(const struct simulated_duels *duels);

/* These play until there is a verdict, and add their games to `played`. */
enum sprt_verdict simulate_duel_sprt(double elo_ahead, double draws, double elo, double *played);
enum sprt_verdict simulate_solo_sprt(double (*saving)(void), double shift, double delta,
                                     double *played);

#endif
