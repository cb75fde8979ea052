#include "tests/support/simulation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double simulated_uniform(void)
{
    static unsigned short state[3] = {1, 2, 3};
    return erand48(state);
}

double simulated_duel(double elo_ahead, double draws)
{
    double score = 1 / (1 + pow(10, -elo_ahead / 400));
    double half_drawn = draws * fmin(score, 1 - score), luck = simulated_uniform();
    if (luck < score - half_drawn)
        return 1;
    return luck < score + half_drawn ? 0.5 : 0;
}

static bool meet(enum schedule schedule, int earlier, int later)
{
    if (schedule == SCHEDULE_GAUNTLET)
        return earlier == 0;
    return schedule == SCHEDULE_ALL || later - earlier <= 2;
}

void simulate_duels(const struct simulated_duels *duels, double *points)
{
    int count = duels->count;
    memset(points, 0, (size_t)count * (size_t)count * sizeof *points);
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            for (int game = 0; game < duels->games && meet(duels->schedule, i, j); game++) {
                double taken = simulated_duel(duels->elo[i] - duels->elo[j], duels->draws);
                points[i * count + j] += taken;
                points[j * count + i] += 1 - taken;
            }
        }
    }
}

/* The family is the pairs of equals alone: the worst case, when all other pairs were told apart. */
bool simulated_false_verdict(const struct simulated_duels *duels)
{
    static double points[SIMULATED_BOTS * SIMULATED_BOTS], p[SIMULATED_BOTS * SIMULATED_BOTS];
    static struct rating_gap gaps[SIMULATED_BOTS * SIMULATED_BOTS];
    struct rating ratings[SIMULATED_BOTS];
    simulate_duels(duels, points);
    if (!rate_entrants(&(struct cross_table){duels->count, points}, ratings, gaps))
        abort();
    int pairs = 0;
    for (int i = 0; i < duels->count; i++) {
        for (int j = 0; j < i; j++) {
            if (duels->elo[i] == duels->elo[j])
                p[pairs++] = gaps[i * duels->count + j].p;
        }
    }
    if (!holm_adjust(p, pairs))
        abort();
    while (pairs > 0 && p[pairs - 1] >= SIGNIFICANCE)
        pairs--;
    return pairs > 0;
}

enum sprt_verdict simulate_duel_sprt(double elo_ahead, double draws, double elo, double *played)
{
    struct sample lead = {0};
    enum sprt_verdict verdict = SPRT_UNDECIDED;
    while (verdict == SPRT_UNDECIDED) {
        ++*played;
        sample_add(&lead, simulated_duel(elo_ahead, draws) - 0.5);
        verdict = sprt_of_points(lead, elo).verdict;
    }
    return verdict;
}

enum sprt_verdict simulate_solo_sprt(double (*saving)(void), double shift, double delta,
                                     double *played)
{
    struct sample saved = {0};
    enum sprt_verdict verdict = SPRT_UNDECIDED;
    while (verdict == SPRT_UNDECIDED) {
        ++*played;
        sample_add(&saved, saving() + shift);
        verdict = sprt_of_shots(saved, delta).verdict;
    }
    return verdict;
}
