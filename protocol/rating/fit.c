#include "protocol/rating/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIT_VECTORS = 5, MOST_ROUGH_STEPS = 20, MOST_EXACT_STEPS = 500 };

/* All in logits. */
#define ROUGH_PRECISION 5e-3
#define PRECISION 1e-3
#define SAFE_CHANGE 1.5   /* of a gap, within which a Newton step is sure to gain */
#define DECIDED_GAP 15.0  /* beyond which a meeting adds next to no curvature */
#define WIDEST_ODDS 300.0 /* of a strength, beyond which its odds could overflow */

/* Keeps a player whose every meeting is lopsided from being lost in rounding. */
#define LEAST_WEIGHT 1e-8

bool fit_open(struct fit *fit, size_t count, size_t most_meetings)
{
    double *memory = calloc(count, (FIT_VECTORS + SOLVER_VECTORS + 2 * count) * sizeof *memory);
    struct meeting *meetings = calloc(most_meetings + 1, sizeof *meetings);
    if (!memory || !meetings) {
        free(memory);
        free(meetings);
        return false;
    }
    double *scratch = memory + FIT_VECTORS * count, *cells = scratch + SOLVER_VECTORS * count;
    *fit = (struct fit){
        .count = count,
        .meetings = meetings,
        .strengths = memory,
        .odds = memory + count,
        .slope = memory + 2 * count,
        .step = memory + 3 * count,
        .information = memory + 4 * count,
        .solver = {{count, cells}, {count, cells + count * count}, false, scratch},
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

/* Adds the run of meetings that have the row of `meeting`, and returns the one after it. */
static const struct meeting *add_row(struct fit *fit, const struct meeting *meeting, bool has_odds)
{
    const struct meeting *end = fit->meetings + fit->meeting_count;
    unsigned row = meeting->row;
    double *curvature = matrix_row(fit->solver.matrix, row);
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

static void differentiate(struct fit *fit)
{
    bool has_odds = largest(fit->strengths, fit->count) < WIDEST_ODDS;
    for (size_t i = 0; i < fit->count; i++) {
        fit->odds[i] = has_odds ? exp(fit->strengths[i]) : 0;
        fit->slope[i] = fit->information[i] = 0;
        memset(matrix_row(fit->solver.matrix, i), 0, i * sizeof(double));
    }
    for (const struct meeting *next = fit->meetings; next < fit->meetings + fit->meeting_count;)
        next = add_row(fit, next, has_odds);
    for (size_t i = 0; i < fit->count; i++)
        matrix_row(fit->solver.matrix, i)[i] = fit->information[i];
    double *last = matrix_row(fit->solver.matrix, fit->count - 1) + fit->count - 1;
    *last += *last + 1;
}

/* Newton's method overshoots only where the curvature grows on the way: where a wide gap closes. */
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

/* Each player's log odds against its opponents as a whole. */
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

/* A step of Newton's method. Returns how far it wanted to move any player. */
static double improve(struct fit *fit, bool exactly)
{
    differentiate(fit);
    if (exactly)
        solver_solve(&fit->solver, fit->slope, fit->step);
    else
        solver_solve_roughly(&fit->solver, fit->slope, fit->step);
    subtract_mean(fit->step, fit->count);
    double length = largest(fit->step, fit->count), share = safe_share_of_step(fit);
    /* A field of perfect scores spreads out step after step, and gets there sooner this way. */
    if (!exactly && share == 1 && length > fmax(2, largest(fit->strengths, fit->count) / 4))
        share = 2;
    vector_add(fit->strengths, share, fit->step, fit->count);
    return length;
}

/* Rough steps can overlook a weak link between busy players, so exact ones have the last word. */
void fit_maximise(struct fit *fit)
{
    guess_strengths(fit);
    fit->solver.has_factor = false;
    for (int step = 0; step < MOST_ROUGH_STEPS; step++) {
        if (improve(fit, false) < ROUGH_PRECISION)
            break;
    }
    for (int step = 0; step < MOST_EXACT_STEPS; step++) {
        if (improve(fit, true) < PRECISION)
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
