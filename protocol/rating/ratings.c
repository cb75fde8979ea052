#include "protocol/rating/ratings.h"

#include "protocol/rating/equality.h"
#include "protocol/rating/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEAN_RATING = 1500 };

#define ELO_PER_LOGIT (400 / M_LN10)

/* Players that games link. Its fit numbers them by their place in `members`. */
struct group {
    const struct cross_table *table;
    size_t count, meeting_count;
    size_t *members;
    double *games; /* of each member */
    bool *taken;   /* of each entrant: whether it is in this group or an earlier one */
};

static double points_of(const struct cross_table *table, size_t row, size_t column)
{
    return table->points[row * (size_t)table->count + column];
}

static void admit(struct group *group, size_t entrant)
{
    group->taken[entrant] = true;
    group->games[group->count] = 0;
    group->members[group->count++] = entrant;
}

/* Breadth first, which also keeps the curvature of a sparse table near its diagonal. */
static void gather(struct group *group, size_t first)
{
    group->count = group->meeting_count = 0;
    admit(group, first);
    for (size_t i = 0; i < group->count; i++) {
        size_t own = group->members[i];
        for (size_t other = 0; other < (size_t)group->table->count; other++) {
            double games =
                points_of(group->table, own, other) + points_of(group->table, other, own);
            if (other == own || games <= 0)
                continue;
            group->games[i] += games;
            group->meeting_count += other < own;
            if (!group->taken[other])
                admit(group, other);
        }
    }
}

static void list_meetings(const struct group *group, struct fit *fit)
{
    for (unsigned i = 0; i < group->count; i++) {
        for (unsigned j = 0; j < i; j++) {
            double won = points_of(group->table, group->members[i], group->members[j]);
            double lost = points_of(group->table, group->members[j], group->members[i]);
            if (won + lost <= 0)
                continue;
            double draws = (won + lost) * (1 / group->games[i] + 1 / group->games[j]) / 2;
            fit->meetings[fit->meeting_count++] =
                (struct meeting){i, j, won + draws / 2, lost + draws / 2};
        }
    }
}

/* Overwrites the curvature with a point for each player, a whole row each, such that the distance
 * between two is the standard error of their gap: the columns of the Cholesky factor's inverse. */
static struct matrix error_points(struct fit *fit)
{
    struct matrix points = fit->solver.matrix;
    memset(points.cells, 0, fit->count * fit->count * sizeof *points.cells);
    for (size_t i = 0; i < fit->count; i++) {
        matrix_row(points, i)[i] = 1;
        matrix_solve_lower(fit->solver.factor, matrix_row(points, i), i);
    }
    return points;
}

static double distance(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

static void fill_ratings(const struct group *group, struct fit *fit, struct matrix points,
                         struct rating *ratings)
{
    double *centre = fit->step, information = 0;
    memset(centre, 0, fit->count * sizeof *centre);
    for (size_t i = 0; i < fit->count; i++)
        information += fit->information[i];
    for (size_t i = 0; i < fit->count; i++)
        vector_add(centre, fit->information[i] / information, matrix_row(points, i), fit->count);
    for (size_t i = 0; i < fit->count; i++) {
        double error = distance(matrix_row(points, i), centre, fit->count);
        ratings[group->members[i]] = (struct rating){
            MEAN_RATING + ELO_PER_LOGIT * fit->strengths[i], NORMAL_95 * ELO_PER_LOGIT * error};
    }
}

/* Fills in the margins and the p values. */
static bool judge_gaps(const struct group *group, const struct fit *fit, struct matrix points,
                       struct rating_gap *gaps)
{
    struct equality_test test;
    if (!equality_open(&test, fit))
        return false;
    size_t width = (size_t)group->table->count;
    for (unsigned i = 0; i < fit->count; i++) {
        for (unsigned j = 0; j < i; j++) {
            double error = distance(matrix_row(points, i), matrix_row(points, j), fit->count);
            size_t a = group->members[i], b = group->members[j];
            gaps[a * width + b] = gaps[b * width + a] = (struct rating_gap){
                0, NORMAL_95 * ELO_PER_LOGIT * error, equality_p_value(&test, i, j, error)};
        }
    }
    equality_close(&test);
    return true;
}

static bool rate_group(const struct group *group, struct rating *ratings, struct rating_gap *gaps)
{
    if (group->count == 1) {
        ratings[group->members[0]] = (struct rating){MEAN_RATING, NAN};
        return true;
    }
    struct fit fit;
    if (!fit_open(&fit, group->count, group->meeting_count))
        return false;
    list_meetings(group, &fit);
    fit_maximise(&fit);
    struct matrix points = error_points(&fit);
    fill_ratings(group, &fit, points, ratings);
    bool done = !gaps || judge_gaps(group, &fit, points, gaps);
    fit_close(&fit);
    return done;
}

static bool rate_groups(const struct cross_table *table, struct rating *ratings,
                        struct rating_gap *gaps)
{
    size_t count = (size_t)table->count;
    struct group group = {.table = table,
                          .members = calloc(count, sizeof *group.members),
                          .games = calloc(count, sizeof *group.games),
                          .taken = calloc(count, sizeof *group.taken)};
    bool done = group.members && group.games && group.taken;
    for (size_t first = 0; done && first < count; first++) {
        if (group.taken[first])
            continue;
        gather(&group, first);
        done = rate_group(&group, ratings, gaps);
    }
    free(group.members);
    free(group.games);
    free(group.taken);
    return done;
}

bool rate_entrants(const struct cross_table *table, struct rating *ratings, struct rating_gap *gaps)
{
    size_t count = (size_t)table->count;
    if (count == 0)
        return true;
    size_t gap_count = gaps ? count * count : 0;
    for (size_t i = 0; i < gap_count; i++)
        gaps[i] = (struct rating_gap){0, i / count == i % count ? 0 : NAN, 1};
    if (!rate_groups(table, ratings, gaps))
        return false;
    for (size_t i = 0; i < gap_count; i++)
        gaps[i].elo = ratings[i / count].elo - ratings[i % count].elo;
    return true;
}
