#include "protocol/rating/rating.h"

#include "protocol/rating/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEAN_RATING = 1500 };

#define ELO_PER_LOGIT (400 / M_LN10)

/* ---- Whether two players are equally strong ---- */

/* Wald's test divides the gap by its standard error. It is quick, but fails near a perfect score,
 * where the error grows faster than the gap. So it is trusted only if the error is small, or if the
 * quotient is plainly low or plainly high. Otherwise the games are fitted again. */
#define SMALL_ERROR 0.3
#define PLAINLY_EQUAL 1.0
#define PLAINLY_UNEQUAL 6.0

struct equality_test {
    const struct fit *fit; /* maximised, with two players or more */
    double log_likelihood;
    struct fit merged; /* the same games, with the two players taken for one */
};

static unsigned renumber(unsigned player, unsigned gone, unsigned kept)
{
    return player == gone ? kept : player - (player > gone);
}

/* Copies the meetings into `merged`, with the player `gone` taken for the player `kept`. The games
 * between those two are left out, and their number is returned. */
static double merge(const struct fit *fit, unsigned gone, unsigned kept, struct fit *merged)
{
    double mutual = 0;
    merged->meeting_count = 0;
    for (size_t i = 0; i < fit->meeting_count; i++) {
        struct meeting old = fit->meetings[i];
        unsigned a = renumber(old.row, gone, kept), b = renumber(old.column, gone, kept);
        if (a == b)
            mutual += old.won + old.lost;
        else
            merged->meetings[merged->meeting_count++] =
                a > b ? (struct meeting){a, b, old.won, old.lost}
                      : (struct meeting){b, a, old.lost, old.won};
    }
    return mutual;
}

/* The likelihood ratio test: how much worse the games fit if the two players are one. The result is
 * in standard deviations of a normal distribution. */
static double deviate_by_refit(struct equality_test *test, unsigned row, unsigned column)
{
    double mutual = merge(test->fit, row, column, &test->merged);
    fit_maximise(&test->merged);
    double if_equal = fit_log_likelihood(&test->merged) - mutual * M_LN2;
    return sqrt(2 * fmax(test->log_likelihood - if_equal, 0));
}

/* Returns the two-sided p value. `row` is greater than `column`, and `error` is the standard error
 * of their gap. */
static double equality_p_value(struct equality_test *test, unsigned row, unsigned column,
                               double error)
{
    double gap = fabs(test->fit->strengths[row] - test->fit->strengths[column]);
    double deviate = gap / error;
    if (error > SMALL_ERROR && deviate > PLAINLY_EQUAL && deviate < PLAINLY_UNEQUAL) {
        deviate = deviate_by_refit(test, row, column);
        error = fmin(error, gap / deviate);
    }
    /* Scores come in whole points, so half a point is taken off. That is worth half the error. */
    return erfc(fmax(deviate - error / 2, 0) / M_SQRT2);
}

/* ---- Ratings ---- */

/* Players who are linked by a chain of games. A fit numbers them by their place in `members`. */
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

/* Finds the group of the entrant `first`. The search is breadth first, which keeps the curvature of
 * a sparse table near its diagonal, where it is quick to factor. */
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

/* Each player is given about one extra draw, shared among its opponents by games played, so that a
 * perfect score has a finite rating. */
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

/* Gives each player a point in space, such that the distance between two points is the standard
 * error of the players' gap. The points are the columns of the Cholesky factor's inverse. They are
 * stored one to a row, in place of the curvature. */
static struct matrix error_points(struct fit *fit)
{
    struct matrix points = fit->curvature;
    memset(points.cells, 0, fit->count * fit->count * sizeof *points.cells);
    for (size_t i = 0; i < fit->count; i++) {
        matrix_row(points, i)[i] = 1;
        matrix_solve_lower(fit->factor, matrix_row(points, i), i);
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

/* Fills in the margin and the p value for each pair of the group. Returns false if memory is
 * short. */
static bool judge_gaps(const struct group *group, const struct fit *fit, struct matrix points,
                       struct rating_gap *gaps)
{
    struct equality_test test = {.fit = fit, .log_likelihood = fit_log_likelihood(fit)};
    if (!fit_open(&test.merged, fit->count - 1, fit->meeting_count))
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
    fit_close(&test.merged);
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
