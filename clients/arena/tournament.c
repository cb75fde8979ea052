#include "clients/arena/tournament.h"

#include "protocol/base/flags.h"
#include "protocol/rules/rng.h"

#include <err.h>
#include <stdlib.h>

enum { MATCH_LIMIT = 5000000 };

/* Each seed follows from the one before, so a run that starts at a game's seed replays it. */
static uint64_t seed_after(uint64_t seed)
{
    return siphash(seed, 0, 0) & SEED_MASK;
}

static void schedule_series(struct tournament *tournament, int first, int second)
{
    uint64_t seed = tournament->seed;
    for (int number = 1; number <= tournament->games; number++, seed = seed_after(seed))
        tournament->matches[tournament->match_count++] = (struct match){
            .number = number, .seed = seed, .sides = {{.bot = first}, {.bot = second}}};
}

void tournament_schedule(struct tournament *tournament)
{
    int count = tournament->bot_count;
    size_t total =
        (size_t)(tournament->duel ? count * (count - 1) / 2 : count) * (size_t)tournament->games;
    if (total > MATCH_LIMIT)
        errx(EXIT_USAGE, "that makes %zu games, and %d is the most", total, MATCH_LIMIT);
    tournament->matches = calloc(total, sizeof *tournament->matches);
    if (!tournament->matches)
        err(EXIT_USAGE, "cannot hold %zu games", total);
    for (int first = 0; first < count; first++) {
        if (!tournament->duel)
            schedule_series(tournament, first, first);
        for (int second = first + 1; tournament->duel && second < count; second++)
            schedule_series(tournament, first, second);
    }
}

struct match *tournament_games_of(const struct tournament *tournament, int bot)
{
    return tournament->matches + (ptrdiff_t)bot * tournament->games;
}

struct match *tournament_games_between(const struct tournament *tournament, int first, int second)
{
    int earlier_pairs = first * (2 * tournament->bot_count - first - 1) / 2 + second - first - 1;
    return tournament->matches + (ptrdiff_t)earlier_pairs * tournament->games;
}

bool tournament_is_cancelled(const struct tournament *tournament, const struct match *match)
{
    return tournament->bots[match->sides[0].bot].dropped;
}

static void count_side(struct tournament *tournament, const struct player *side)
{
    struct bot *bot = &tournament->bots[side->bot];
    bool failed = side->result == RESULT_FAILED;
    bot->failed += failed;
    bot->finished += !failed;
    bot->failures_in_a_row = failed ? bot->failures_in_a_row + 1 : 0;
    bot->dropped = !tournament->duel && bot->failures_in_a_row == FAILURES_TO_DROP;
}

struct match *tournament_count_next(struct tournament *tournament)
{
    struct match *next = tournament->matches + tournament->settled;
    while (tournament->settled < tournament->match_count &&
           tournament_is_cancelled(tournament, next))
        next = tournament->matches + ++tournament->settled;
    if (tournament->settled == tournament->match_count || next->state == MATCH_OPEN)
        return NULL;
    for (int side = 0; side < tournament_sides(tournament); side++)
        count_side(tournament, &next->sides[side]);
    next->state = MATCH_COUNTED;
    tournament->settled++;
    return next;
}

double match_points(const struct match *match, int side)
{
    enum result own = match->sides[side].result;
    enum result other = match->sides[1 - side].result;
    if (own == other)
        return 0.5;
    return own == RESULT_WON || other == RESULT_FAILED ? 1 : 0;
}

const struct player *match_failure_of(const struct match *match, int bot)
{
    for (int side = 0; side < 2 && match->state == MATCH_COUNTED; side++) {
        if (match->sides[side].bot == bot && match->sides[side].failure)
            return &match->sides[side];
    }
    return NULL;
}

const char *result_name(enum result result)
{
    static const char *const names[RESULT_COUNT] = {"failed", "won", "draw", "lost"};
    return names[result];
}

void tournament_free(struct tournament *tournament)
{
    for (int i = 0; i < tournament->match_count; i++) {
        for (int side = 0; side < 2; side++) {
            free(tournament->matches[i].sides[side].failure);
            buffer_free(&tournament->matches[i].sides[side].moves);
        }
    }
    free(tournament->matches);
}
