#include "clients/arena/curve.h"

#include <math.h>

enum { GAMES_TO_LEARN = 10 };

static struct stage measure(const struct tournament *tournament, int bot, int first, int last)
{
    struct stage stage = {first, last, {0}};
    for (int i = 0; i < tournament->pairing_count; i++) {
        struct pairing pairing = tournament->pairings[i];
        if (pairing.first != bot && pairing.second != bot)
            continue;
        for (int series = 0; series < tournament_series_played(tournament); series++) {
            const struct fixture *games = tournament_series(tournament, series, i) + first - 1;
            double mean =
                tournament_mean(tournament, games, last - first + 1, pairing.first != bot);
            if (!isnan(mean) && (!tournament->duel || tournament_all_started(tournament, games)))
                sample_add(&stage.means, mean);
        }
    }
    return stage;
}

void curve_measure(struct curve *curve, const struct tournament *tournament, int bot)
{
    static const int ends[MOST_STAGES - 1] = {1, 2, 5, 10, 20, 50, 100, 200, 500, LONGEST_SERIES};
    int length = tournament->series;
    for (int game = 1; game <= length; game++)
        curve->by_game[game - 1] = sample_mean(measure(tournament, bot, game, game).means);
    for (int first = 1; first <= length; first = ends[curve->stage_count++] + 1) {
        int last = ends[curve->stage_count];
        curve->stages[curve->stage_count] =
            measure(tournament, bot, first, last < length ? last : length);
    }
    if (curve->stages[curve->stage_count - 1].first > GAMES_TO_LEARN + 1)
        curve->stages[curve->stage_count++] = measure(tournament, bot, GAMES_TO_LEARN + 1, length);
}
