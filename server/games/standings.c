/* A league's table: which matches count, whose ratings cannot be trusted, and the order. */
#include "server/games/leagues.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many players, working out the ratings costs about as much as writing them out. */
enum { SMALL_LEAGUE = 32 };

/* A player needs half as many matches as the median player has, within these bounds. */
enum { FEWEST_NEEDED = 5, MOST_NEEDED = 20 };

/* Until the rows are sorted, there is one for each entrant, at that entrant's own index. */

static bool counts(const struct league *league, int one, int other)
{
    return !entrant_is_out(league->entrants[one]) && !entrant_is_out(league->entrants[other]);
}

static uint32_t half_points_from(const struct league *league, int own, int other)
{
    return counts(league, own, other) ? league->entrants[own]->half_points[other] : 0;
}

static struct standing row_of(const struct league *league, int own)
{
    const struct entrant *entrant = league->entrants[own];
    struct standing row = {.name = entrant->name, .entrant = own, .total = entrant->total};
    row.mark = entrant_is_out(entrant) ? MARK_DISQUALIFIED : MARK_NONE;
    for (int other = 0; other < league->entrant_count; other++) {
        if (counts(league, own, other))
            continue;
        struct score_line results = league_results(league, own, other);
        row.total.wins -= results.wins;
        row.total.draws -= results.draws;
        row.total.losses -= results.losses;
    }
    return row;
}

static bool rate(const struct league *league, struct standing *rows)
{
    int count = league->entrant_count;
    struct rating ratings[ENTRANT_LIMIT];
    double *points = malloc(sizeof *points * (size_t)(count * count + 1));
    for (int own = 0; points && own < count; own++) {
        for (int other = 0; other < count; other++)
            points[own * count + other] = half_points_from(league, own, other) / 2.0;
    }
    bool rated = points && rate_entrants(&(struct cross_table){count, points}, ratings, NULL);
    for (int i = 0; rated && i < count; i++)
        rows[i].rating = ratings[i];
    free(points);
    return rated;
}

/* ---- Ranking by rating ---- */

/* Players who are linked by a chain of matches that count. */
struct group {
    int size;
    uint64_t games;
    int members[ENTRANT_LIMIT];
};

static struct group group_of(const struct league *league, const struct standing *rows, int first,
                             bool *is_taken)
{
    struct group group = {.size = 1, .members = {first}};
    is_taken[first] = true;
    for (int i = 0; i < group.size; i++) {
        int own = group.members[i];
        group.games += score_line_games(rows[own].total);
        for (int other = 0; other < league->entrant_count; other++) {
            if (is_taken[other] || !counts(league, own, other) ||
                league_meetings(league, own, other) == 0)
                continue;
            is_taken[other] = true;
            group.members[group.size++] = other;
        }
    }
    return group;
}

/* It is the one with the most players, and of several such the one with the most matches. */
static struct group main_group_of(const struct league *league, const struct standing *rows)
{
    struct group largest = {0};
    bool is_taken[ENTRANT_LIMIT] = {false};
    for (int first = 0; first < league->entrant_count; first++) {
        if (is_taken[first] || rows[first].mark == MARK_DISQUALIFIED)
            continue;
        struct group group = group_of(league, rows, first, is_taken);
        if (group.size > largest.size ||
            (group.size == largest.size && group.games > largest.games))
            largest = group;
    }
    return largest;
}

/* The highest number, within the bounds, that half of the group have played twice over. */
static uint64_t matches_needed(const struct group *group, const struct standing *rows)
{
    for (uint64_t needed = MOST_NEEDED; needed > FEWEST_NEEDED; needed--) {
        int twice_over = 0;
        for (int i = 0; i < group->size; i++)
            twice_over += score_line_games(rows[group->members[i]].total) >= 2 * needed;
        if (2 * twice_over >= group->size)
            return needed;
    }
    return FEWEST_NEEDED;
}

static void judge_by_rating(const struct league *league, struct standings *standings)
{
    struct standing *rows = standings->rows;
    struct group main_group = main_group_of(league, rows);
    standings->enough = matches_needed(&main_group, rows);
    for (struct standing *row = rows; row < rows + league->entrant_count; row++) {
        row->merits[0] = llround(row->rating.elo * 1000);
        if (row->mark == MARK_NONE)
            row->mark = MARK_UNLINKED;
    }
    for (int i = 0; i < main_group.size; i++) {
        struct standing *row = &rows[main_group.members[i]];
        row->mark = score_line_games(row->total) < standings->enough ? MARK_FEW_MATCHES : MARK_NONE;
    }
}

/* ---- Ranking by points ---- */

/* Players with equal points are told apart by the points that they took from each other. Then each
 * point counts by the total of the player that it was taken from, as in Sonneborn-Berger. */
static void judge_by_points(const struct league *league, struct standing *rows)
{
    for (int own = 0; own < league->entrant_count; own++) {
        int64_t *merits = rows[own].merits;
        merits[0] = (int64_t)score_line_half_points(rows[own].total);
        for (int other = 0; other < league->entrant_count; other++) {
            int64_t taken = half_points_from(league, own, other);
            int64_t theirs = (int64_t)score_line_half_points(rows[other].total);
            merits[1] += theirs == merits[0] ? taken : 0;
            merits[2] += taken * theirs;
        }
    }
}

/* ---- The order ---- */

static int compare_merits(const struct standing *a, const struct standing *b)
{
    if (a->mark != b->mark)
        return a->mark < b->mark ? -1 : 1;
    for (size_t i = 0; i < COUNT_OF(a->merits); i++) {
        if (a->merits[i] != b->merits[i])
            return a->merits[i] > b->merits[i] ? -1 : 1;
    }
    return 0;
}

static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int order = compare_merits(a, b);
    return order != 0 ? order : strcmp(a->name.text, b->name.text);
}

/* Outside a round robin, a player who has no match that counts is left out, unless disqualified. */
static void put_in_order(const struct league *league, struct standings *standings)
{
    struct standing *rows = standings->rows;
    uint64_t games = 0;
    for (int i = 0; i < league->entrant_count; i++) {
        games += score_line_games(rows[i].total);
        if (league->terms.each || score_line_games(rows[i].total) > 0 ||
            rows[i].mark == MARK_DISQUALIFIED)
            rows[standings->count++] = rows[i];
    }
    standings->matches = games / 2;
    qsort(rows, (size_t)standings->count, sizeof *rows, best_first);
    for (int i = 0; i < standings->count; i++)
        rows[i].rank =
            i > 0 && compare_merits(&rows[i - 1], &rows[i]) == 0 ? rows[i - 1].rank : i + 1;
}

/* The standings of a large league then rest, for 40 ms if it has 200 players. That keeps the
 * ratings to a small share of the loop's time. */
static struct standings *work_out(const struct league *league, micros now)
{
    int count = league->entrant_count;
    struct standings *standings =
        malloc(sizeof *standings + (size_t)count * sizeof(struct standing));
    if (!standings)
        return NULL;
    *standings =
        (struct standings){.finished = league->finished,
                           .rest_until = count > SMALL_LEAGUE ? now + (micros)count * count : 0};
    for (int i = 0; i < count; i++)
        standings->rows[i] = row_of(league, i);
    if (!rate(league, standings->rows)) {
        free(standings);
        return NULL;
    }
    if (league->terms.each)
        judge_by_points(league, standings->rows);
    else
        judge_by_rating(league, standings);
    put_in_order(league, standings);
    return standings;
}

void standings_discard(struct league *league)
{
    free(league->standings);
    league->standings = NULL;
}

micros standings_ready_at(const struct league *league)
{
    const struct standings *kept = league->standings;
    return kept && kept->finished != league->finished ? kept->rest_until : 0;
}

/* The last result ends the rest, so that a winner is never named without it. */
const struct standings *standings_of(struct league *league, micros now)
{
    const struct standings *kept = league->standings;
    if (kept &&
        (kept->finished == league->finished || (now < kept->rest_until && !league_is_over(league))))
        return kept;
    standings_discard(league);
    return league->standings = work_out(league, now);
}

int standings_count_winners(const struct league *league, const struct standings *standings)
{
    int count = 0;
    while (league_is_over(league) && standings->matches > 0 && count < standings->count &&
           standings->rows[count].rank == 1 && standings->rows[count].mark == MARK_NONE)
        count++;
    return count;
}
