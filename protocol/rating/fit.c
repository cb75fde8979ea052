#include "protocol/rating/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIT_VECTORS = 5, MOST_STEPS = 500 };

/* The fit is done when a step moves no strength by this many logits. */
#define PRECISION 1e-3

/* A step of Newton's method is sure to gain if it changes no gap by more than this. */
#define SAFE_CHANGE 1.5

/* A meeting of two players who are further apart than this adds next to no curvature. */
#define DECIDED_GAP 15.0

/* The odds of a strength beyond this could overflow. */
#define WIDEST_ODDS 300.0

/* Each meeting weighs at least this much, so that a player whose every meeting is lopsided is not
 * lost in rounding. */
#define LEAST_WEIGHT 1e-8

/* ---- Cholesky's method for linear systems ---- */

/* Most of the time of a fit is spent here. Eight separate sums do not wait for each other, and the
 * compiler turns them into vector operations. */
static double vector_dot(const double *a, const double *b, size_t size)
{
    double sums[8] = {0};
    for (; size >= 8; size -= 8, a += 8, b += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            sums[i] += a[i] * b[i];
    }
    double rest = 0;
    for (size_t i = 0; i < size; i++)
        rest += a[i] * b[i];
    return rest + ((sums[0] + sums[2]) + (sums[4] + sums[6])) +
           ((sums[1] + sums[3]) + (sums[5] + sums[7]));
}

void vector_add(double *restrict to, double scale, const double *restrict from, size_t size)
{
    for (; size >= 4; size -= 4, to += 4, from += 4) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            to[i] += scale * from[i];
    }
    for (size_t i = 0; i < size; i++)
        to[i] += scale * from[i];
}

/* Solves the rows from `first` up to `end` by forward substitution. It multiplies by a reciprocal,
 * since the processor can work that out without waiting for the row before. */
static void substitute(struct matrix factor, double *vector, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const double *row = matrix_row(factor, i);
        vector[i] = (vector[i] - vector_dot(row + first, vector + first, i - first)) * (1 / row[i]);
    }
}

/* Makes `factor` the lower triangle L for which L L' is `matrix`. The zeros that a row starts with
 * stay zeros and are skipped, so a sparse table costs little. */
static void matrix_factor(struct matrix matrix, struct matrix factor)
{
    for (size_t i = 0; i < matrix.size; i++) {
        const double *cells = matrix_row(matrix, i);
        double *row = matrix_row(factor, i);
        size_t first = 0;
        for (size_t j = 0; j < i; j++) {
            row[j] = cells[j];
            first += first == j && cells[j] == 0;
        }
        substitute(factor, row, first, i);
        row[i] = sqrt(cells[i] - vector_dot(row, row, i));
    }
}

void matrix_solve_lower(struct matrix factor, double *vector, size_t first)
{
    substitute(factor, vector, first, factor.size);
}

/* Replaces `vector` by the x for which L L' x is `vector`, where L is `factor`. */
static void matrix_solve(struct matrix factor, double *vector)
{
    matrix_solve_lower(factor, vector, 0);
    for (size_t i = factor.size; i-- > 0;) {
        const double *row = matrix_row(factor, i);
        vector[i] /= row[i];
        vector_add(vector, -vector[i], row, i);
    }
}

/* ---- Newton's method for the strengths ---- */

bool fit_open(struct fit *fit, size_t count, size_t most_meetings)
{
    double *memory = calloc(count, (FIT_VECTORS + 2 * count) * sizeof *memory);
    struct meeting *meetings = calloc(most_meetings + 1, sizeof *meetings);
    if (!memory || !meetings) {
        free(memory);
        free(meetings);
        return false;
    }
    double *cells = memory + FIT_VECTORS * count;
    *fit = (struct fit){
        .count = count,
        .meetings = meetings,
        .strengths = memory,
        .odds = memory + count,
        .slope = memory + 2 * count,
        .step = memory + 3 * count,
        .information = memory + 4 * count,
        .curvature = {count, cells},
        .factor = {count, cells + count * count},
    };
    return true;
}

void fit_close(struct fit *fit)
{
    free(fit->strengths);
    free(fit->meetings);
}

static double gap_in(const double *strengths, const struct meeting *meeting)
{
    return strengths[meeting->row] - strengths[meeting->column];
}

static double largest(const double *values, size_t count)
{
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, fabs(values[i]));
    return most;
}

/* Adds to the slope and the curvature all the consecutive meetings that have the same row as
 * `meeting`, and returns the meeting after them. Without `has_odds`, some strength is too extreme
 * for `fit->odds`, and the odds are worked out from each gap. */
static const struct meeting *add_row(struct fit *fit, const struct meeting *meeting, bool has_odds)
{
    const struct meeting *end = fit->meetings + fit->meeting_count;
    unsigned row = meeting->row;
    double *curvature = matrix_row(fit->curvature, row);
    double slope = 0, information = 0;
    for (; meeting < end && meeting->row == row; meeting++) {
        double own = fit->odds[row], other = fit->odds[meeting->column];
        if (!has_odds) {
            own = exp(fmax(fmin(gap_in(fit->strengths, meeting), WIDEST_ODDS), -WIDEST_ODDS));
            other = 1;
        }
        double share = 1 / (own + other), winning = own * share, losing = other * share;
        double surplus = meeting->won * losing - meeting->lost * winning;
        double weight = (meeting->won + meeting->lost) * winning * losing + LEAST_WEIGHT;
        slope += surplus;
        information += weight;
        fit->slope[meeting->column] -= surplus;
        fit->information[meeting->column] += weight;
        curvature[meeting->column] -= weight;
    }
    fit->slope[row] += slope;
    fit->information[row] += information;
    return meeting;
}

/* Works out the slope and the curvature of the log likelihood at the present strengths. */
static void differentiate(struct fit *fit)
{
    bool has_odds = largest(fit->strengths, fit->count) < WIDEST_ODDS;
    for (size_t i = 0; i < fit->count; i++) {
        fit->odds[i] = has_odds ? exp(fit->strengths[i]) : 0;
        fit->slope[i] = fit->information[i] = 0;
        memset(matrix_row(fit->curvature, i), 0, i * sizeof(double));
    }
    for (const struct meeting *next = fit->meetings; next < fit->meetings + fit->meeting_count;)
        next = add_row(fit, next, has_odds);
    for (size_t i = 0; i < fit->count; i++)
        matrix_row(fit->curvature, i)[i] = fit->information[i];
    /* Adding one amount to every strength changes nothing, so the true curvature has no inverse.
     * Tying down the last player gives it one, and changes no gap and no variance of a gap. */
    double *last = matrix_row(fit->curvature, fit->count - 1) + fit->count - 1;
    *last += *last + 1;
}

/* Returns how much of the step can be taken without overshooting. Newton's method overshoots only
 * where the curvature grows on the way, and that happens where a wide gap closes. */
static double safe_share_of_step(const struct fit *fit)
{
    double share = 1;
    if (2 * largest(fit->step, fit->count) <= SAFE_CHANGE)
        return share;
    for (size_t i = 0; i < fit->meeting_count; i++) {
        double gap = gap_in(fit->strengths, &fit->meetings[i]);
        double closing = -gap_in(fit->step, &fit->meetings[i]) * copysign(1, gap);
        if (share * closing > SAFE_CHANGE && fabs(gap) > SAFE_CHANGE)
            share = fmin(share, fmax(SAFE_CHANGE, fabs(gap) - DECIDED_GAP) / closing);
    }
    return share;
}

static void subtract_mean(double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; i < count; i++)
        values[i] -= sum / (double)count;
}

/* Starts each player at the log of its odds against all its opponents together. */
static void guess_strengths(struct fit *fit)
{
    double *won = fit->slope, *lost = fit->step;
    for (size_t i = 0; i < fit->count; i++)
        won[i] = lost[i] = 0.5;
    for (size_t i = 0; i < fit->meeting_count; i++) {
        struct meeting meeting = fit->meetings[i];
        won[meeting.row] += meeting.won;
        lost[meeting.row] += meeting.lost;
        won[meeting.column] += meeting.lost;
        lost[meeting.column] += meeting.won;
    }
    for (size_t i = 0; i < fit->count; i++)
        fit->strengths[i] = log(won[i] / lost[i]);
    subtract_mean(fit->strengths, fit->count);
}

/* Takes one step of Newton's method. Returns the furthest that the whole step would move a
 * player. */
static double improve(struct fit *fit)
{
    differentiate(fit);
    matrix_factor(fit->curvature, fit->factor);
    memcpy(fit->step, fit->slope, fit->count * sizeof *fit->step);
    matrix_solve(fit->factor, fit->step);
    subtract_mean(fit->step, fit->count);
    vector_add(fit->strengths, safe_share_of_step(fit), fit->step, fit->count);
    return largest(fit->step, fit->count);
}

void fit_maximise(struct fit *fit)
{
    guess_strengths(fit);
    for (int step = 0; step < MOST_STEPS; step++) {
        if (improve(fit) < PRECISION)
            break;
    }
}

double fit_log_likelihood(const struct fit *fit)
{
    double sum = 0;
    for (size_t i = 0; i < fit->meeting_count; i++) {
        const struct meeting *meeting = &fit->meetings[i];
        double gap = gap_in(fit->strengths, meeting);
        sum -= (meeting->won + meeting->lost) * log1p(exp(-fabs(gap))) +
               (gap > 0 ? meeting->lost : meeting->won) * fabs(gap);
    }
    return sum;
}
