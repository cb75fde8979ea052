#include "server/games/standings.h"

#include <stdlib.h>

/* Up to here they cost about as much as writing them out. */
enum { SMALL_LEAGUE = 32 };

micros standings_ready_at(const struct league *league)
{
    const struct standings *kept = league->standings;
    return kept && kept->matches != league->finished ? kept->rest_until : 0;
}

static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int64_t lead = (int64_t)(b->rating.elo * 1000 + 0.5) - (int64_t)(a->rating.elo * 1000 + 0.5);
    return lead != 0 ? (lead > 0) - (lead < 0) : strcmp(a->name.text, b->name.text);
}

static bool rate(const struct league *league, struct rating *ratings)
{
    int count = league->entrant_count;
    double *points = malloc(sizeof *points * (size_t)(count * count + 1));
    for (int own = 0; points && own < count; own++) {
        for (int other = 0; other < count; other++)
            points[own * count + other] = league->entrants[own]->half_points[other] / 2.0;
    }
    bool rated = points && rate_entrants(&(struct cross_table){count, points}, ratings, NULL);
    free(points);
    return rated;
}

/* The rest, of 40 ms for 200 players, keeps the ratings to a small share of the loop's time. */
static struct standings *work_out(const struct league *league, micros now)
{
    int count = league->entrant_count;
    struct rating ratings[ENTRANT_LIMIT];
    struct standings *standings =
        rate(league, ratings) ? malloc(sizeof *standings + (size_t)count * sizeof(struct standing))
                              : NULL;
    if (!standings)
        return NULL;
    *standings = (struct standings){league->finished,
                                    count > SMALL_LEAGUE ? now + (micros)count * count : 0, 0};
    for (int i = 0; i < count; i++) {
        const struct entrant *entrant = league->entrants[i];
        if (score_line_games(entrant->total) > 0)
            standings->rows[standings->count++] =
                (struct standing){entrant->name, entrant->total, ratings[i]};
    }
    qsort(standings->rows, (size_t)standings->count, sizeof *standings->rows, best_first);
    return standings;
}

const struct standings *standings_of(struct league *league, micros now)
{
    const struct standings *kept = league->standings;
    if (kept && (kept->matches == league->finished || now < kept->rest_until))
        return kept;
    free(league->standings);
    return league->standings = work_out(league, now);
}
