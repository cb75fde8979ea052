#include "clients/arena/honesty.h"

#include <math.h>

enum { CEILINGS = 10 };

/* The chance that one ceiling flags an honest bot. For all ten it comes to one in 10,000. */
#define FALSE_ALARM 1e-5

/* Honest play finishes at most this share of its games within so many shots. */
struct ceiling {
    int shots;
    double share;
};

/* What the best known play reaches with two shots more, rounded up. In Battleship that is
 * `expert`; in Robot World it is firing at the likeliest square, which is hardly better than par.
 */
static const struct ceiling battleship_ceilings[CEILINGS] = {
    {17, 1e-7}, {19, 1e-4},  {21, 0.0011}, {23, 0.005}, {25, 0.017},
    {28, 0.05}, {30, 0.085}, {33, 0.17},   {36, 0.29},  {39, 0.43},
};
static const struct ceiling robots_ceilings[CEILINGS] = {
    {6, 3e-4},  {8, 9e-4},   {10, 0.002}, {13, 0.0055}, {16, 0.013},
    {19, 0.03}, {22, 0.065}, {25, 0.14},  {28, 0.23},   {31, 0.37},
};

/* Chernoff's bound on the chance of `hits` or more in `tries`. */
static double chance_of_so_many(double hits, double tries, double share)
{
    if (hits <= tries * share)
        return 1;
    double misses = tries - hits;
    double surprise = hits * log(hits / (tries * share));
    if (misses > 0)
        surprise += misses * log(misses / (tries * (1 - share)));
    return exp(-surprise);
}

static double games_within(int shots, const int *games_by_shots, int most_shots)
{
    double games = 0;
    for (int i = 0; i <= shots && i <= most_shots; i++)
        games += games_by_shots[i];
    return games;
}

/* A failed game counts as a long one, so resigning does not raise the share of short ones. */
bool score_is_suspect(bool robots, const int *games_by_shots, int most_shots, int failed)
{
    const struct ceiling *ceilings = robots ? robots_ceilings : battleship_ceilings;
    double games = games_within(most_shots, games_by_shots, most_shots) + failed;
    for (int i = 0; i < CEILINGS; i++) {
        double within = games_within(ceilings[i].shots, games_by_shots, most_shots);
        if (chance_of_so_many(within, games, ceilings[i].share) < FALSE_ALARM)
            return true;
    }
    return false;
}

bool most_games_are_within(int shots, const int *games_by_shots, int most_shots, int failed)
{
    double games = games_within(most_shots, games_by_shots, most_shots) + failed;
    double within = games_within(shots, games_by_shots, most_shots);
    return chance_of_so_many(within, games, 0.5) < FALSE_ALARM;
}
