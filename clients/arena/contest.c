#include "clients/arena/contest.h"

#include "protocol/base/flags.h"
#include "protocol/rules/rng.h"

#include <err.h>
#include <stdlib.h>

enum { FIXTURE_LIMIT = 5000000 };

/* Each seed follows from the one before, so a run that starts at a game's seed replays it. */
static uint64_t seed_after(uint64_t seed)
{
    return siphash(seed, 0, 0) & SEED_MASK;
}

static void schedule_series(struct contest *contest, int first, int second)
{
    uint64_t seed = contest->seed;
    for (int number = 1; number <= contest->games; number++, seed = seed_after(seed))
        contest->fixtures[contest->fixture_count++] = (struct fixture){
            .number = number, .seed = seed, .sides = {{.entrant = first}, {.entrant = second}}};
}

void contest_schedule(struct contest *contest)
{
    int count = contest->entrant_count;
    size_t total =
        (size_t)(contest->duel ? count * (count - 1) / 2 : count) * (size_t)contest->games;
    if (total > FIXTURE_LIMIT)
        errx(EXIT_USAGE, "that makes %zu games, and %d is the most", total, FIXTURE_LIMIT);
    contest->fixtures = calloc(total, sizeof *contest->fixtures);
    if (!contest->fixtures)
        err(EXIT_USAGE, "cannot hold %zu games", total);
    for (int first = 0; first < count; first++) {
        if (!contest->duel)
            schedule_series(contest, first, first);
        for (int second = first + 1; contest->duel && second < count; second++)
            schedule_series(contest, first, second);
    }
}

struct fixture *contest_games_of(const struct contest *contest, int entrant)
{
    return contest->fixtures + (ptrdiff_t)entrant * contest->games;
}

struct fixture *contest_games_between(const struct contest *contest, int first, int second)
{
    int earlier_pairs = first * (2 * contest->entrant_count - first - 1) / 2 + second - first - 1;
    return contest->fixtures + (ptrdiff_t)earlier_pairs * contest->games;
}

bool contest_is_cancelled(const struct contest *contest, const struct fixture *fixture)
{
    return contest->entrants[fixture->sides[0].entrant].dropped;
}

static void count_side(struct contest *contest, const struct performance *side)
{
    struct entrant *entrant = &contest->entrants[side->entrant];
    bool failed = side->verdict == VERDICT_FAILED;
    entrant->failed += failed;
    entrant->finished += !failed;
    entrant->failures_in_a_row = failed ? entrant->failures_in_a_row + 1 : 0;
    entrant->dropped = !contest->duel && entrant->failures_in_a_row == FAILURES_TO_DROP;
}

struct fixture *contest_count_next(struct contest *contest)
{
    struct fixture *next = contest->fixtures + contest->settled;
    while (contest->settled < contest->fixture_count && contest_is_cancelled(contest, next))
        next = contest->fixtures + ++contest->settled;
    if (contest->settled == contest->fixture_count || next->state == FIXTURE_OPEN)
        return NULL;
    for (int side = 0; side < contest_sides(contest); side++)
        count_side(contest, &next->sides[side]);
    next->state = FIXTURE_COUNTED;
    contest->settled++;
    return next;
}

double fixture_points(const struct fixture *fixture, int side)
{
    enum verdict own = fixture->sides[side].verdict;
    enum verdict other = fixture->sides[1 - side].verdict;
    if (own == other)
        return 0.5;
    return own == VERDICT_WON || other == VERDICT_FAILED ? 1 : 0;
}

const struct performance *fixture_failure_of(const struct fixture *fixture, int entrant)
{
    for (int side = 0; side < 2 && fixture->state == FIXTURE_COUNTED; side++) {
        if (fixture->sides[side].entrant == entrant && fixture->sides[side].failure)
            return &fixture->sides[side];
    }
    return NULL;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"failed", "won", "draw", "lost"};
    return names[verdict];
}

void contest_free(struct contest *contest)
{
    for (int i = 0; i < contest->fixture_count; i++) {
        for (int side = 0; side < 2; side++) {
            free(contest->fixtures[i].sides[side].failure);
            buffer_free(&contest->fixtures[i].sides[side].moves);
        }
    }
    free(contest->fixtures);
}
