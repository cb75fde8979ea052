/* The schedule of a run, the seeds of its games, and the counting of their results. */
#include "clients/arena/tournament.h"

#include "protocol/games/rng.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { FIXTURE_LIMIT = 5000000 };

/* ---- The schedule ---- */

/* Neighbours first, so that games which run at the same time seldom need the same bot. */
static void pair_bots(struct tournament *tournament)
{
    int farthest = tournament->duel ? tournament->bot_count - 1 : 0;
    for (int apart = tournament->duel; apart <= farthest; apart++) {
        int firsts = tournament->gauntlet ? 1 : tournament->bot_count - apart;
        for (int first = 0; first < firsts; first++)
            tournament->pairings[tournament->pairing_count++] =
                (struct pairing){first, first + apart};
    }
}

void tournament_check_size(size_t games)
{
    if (games > FIXTURE_LIMIT)
        errx(EXIT_USAGE, "that makes %zu games, and %d is the most", games, FIXTURE_LIMIT);
}

void tournament_schedule(struct tournament *tournament)
{
    pair_bots(tournament);
    size_t total = (size_t)tournament->pairing_count * (size_t)tournament->games;
    tournament_check_size(total);
    tournament->fixtures = calloc(total + 1, sizeof *tournament->fixtures);
    if (!tournament->fixtures)
        err(EXIT_USAGE, "cannot hold %zu games", total);
    tournament->fixture_count = (int)total;
    int length = tournament_series_length(tournament);
    for (int game = 0; game < tournament->games; game++) {
        for (int i = 0; i < tournament->pairing_count; i++) {
            struct pairing pairing = tournament->pairings[i];
            tournament_series(tournament, game / length, i)[game % length] = (struct fixture){
                .number = game + 1, .sides = {{.bot = pairing.first}, {.bot = pairing.second}}};
        }
    }
}

struct fixture *tournament_find(const struct tournament *tournament, struct pairing pairing,
                                int number)
{
    int length = tournament_series_length(tournament);
    for (int i = tournament->duel ? 0 : pairing.first;
         number <= tournament->games && i < tournament->pairing_count; i++) {
        if (tournament->pairings[i].first == pairing.first &&
            tournament->pairings[i].second == pairing.second)
            return tournament_series(tournament, (number - 1) / length, i) + (number - 1) % length;
    }
    return NULL;
}

bool tournament_has_dropped(const struct tournament *tournament, const struct fixture *fixture)
{
    return tournament->bots[fixture->sides[0].bot].dropped ||
           tournament->bots[fixture->sides[1].bot].dropped;
}

bool tournament_all_started(const struct tournament *tournament, const struct fixture *fixture)
{
    return tournament->bots[fixture->sides[0].bot].started &&
           tournament->bots[fixture->sides[1].bot].started;
}

struct rules_text tournament_rules_named(const struct tournament *tournament)
{
    struct rules_text options = tournament_rule_options(tournament);
    struct rules_text named;
    snprintf(named.text, sizeof named.text, "%s", options.text + (options.text[0] == ' '));
    return named;
}

int tournament_worst_finish(const struct tournament *tournament)
{
    return tournament->robots ? COMMANDS_PER_GAME : rules_squares(&tournament->rules);
}

uint8_t tournament_first_shots(const struct tournament *tournament)
{
    const struct rules *rules = &tournament->rules;
    int due = rules->turn != TURN_SALVO ? 1 : rules->salvo > 0 ? rules->salvo : rules->ship_count;
    return (uint8_t)(due < rules_squares(rules) ? due : rules_squares(rules));
}

/* ---- Counting results ---- */

int tournament_score(const struct tournament *tournament, const struct fixture *fixture)
{
    bool finished = fixture->state == FIXTURE_COUNTED && fixture->sides[0].result == RESULT_WON;
    return finished ? fixture->sides[0].shots : tournament_worst_finish(tournament);
}

static enum result result_of(const struct fixture *fixture, int side)
{
    if (fixture->state == FIXTURE_FORFEITED)
        return fixture->sides[side].forfeited ? RESULT_FAILED : RESULT_WON;
    return fixture->sides[side].result;
}

double fixture_points(const struct fixture *fixture, int side)
{
    enum result own = result_of(fixture, side);
    enum result other = result_of(fixture, 1 - side);
    if (own == other)
        return 0.5;
    return own == RESULT_WON || other == RESULT_FAILED ? 1 : 0;
}

/* By default only a hopeless bot is dropped. A bot that fails now and then pays for each failure,
 * so its score does not depend on the order in which they come. */
static bool is_to_be_dropped(const struct tournament *tournament, const struct bot *bot)
{
    if (tournament->drop_after_given && tournament->drop_after == 0)
        return false;
    if (bot->false_starts >= FALSE_STARTS_TO_DROP)
        return true;
    if (tournament->drop_after_given)
        return bot->failures_in_a_row >= tournament->drop_after;
    return !bot->has_finished && bot->failures_in_a_row >= FIRST_FAILURES_TO_DROP;
}

double tournament_mean(const struct tournament *tournament, const struct fixture *games, int count,
                       int side)
{
    struct sample figures = {0};
    for (const struct fixture *game = games; game < games + count; game++) {
        if (!tournament->duel)
            sample_add(&figures, tournament_score(tournament, game));
        else if (!fixture_is_void(game))
            sample_add(&figures, fixture_points(game, side));
    }
    return sample_mean(figures);
}

static void count(struct tournament *tournament, struct fixture *fixture)
{
    fixture->state = FIXTURE_COUNTED;
    for (int i = 0; i < tournament_sides(tournament); i++) {
        const struct side_result *side = &fixture->sides[i];
        struct bot *bot = &tournament->bots[side->bot];
        bot->started |= side->asked;
        bot->started_now |= side->asked && !fixture->logged;
        bool failed = side->result == RESULT_FAILED;
        bot->has_finished |= !failed && (!tournament->duel || fixture->sides[1 - i].asked);
        bot->false_starts += failed && !fixture->logged && !bot->started_now;
        bot->failures_in_a_row = failed ? bot->failures_in_a_row + 1 : 0;
        if (!bot->dropped && is_to_be_dropped(tournament, bot)) {
            bot->dropped = true;
            bot->dropped_after = bot->failures_in_a_row;
        }
    }
}

/* A drop by default only saves time, so it does not undo a game that the log already has. */
static bool stands_after_a_drop(const struct tournament *tournament, const struct fixture *fixture)
{
    return fixture->logged && !tournament->drop_after_given;
}

/* Another job may have played it already, or be playing it; that is not looked at. */
static void forfeit(const struct tournament *tournament, struct fixture *fixture)
{
    fixture->state = FIXTURE_FORFEITED;
    for (int i = 0; i < tournament_sides(tournament); i++)
        fixture->sides[i].forfeited = tournament->bots[fixture->sides[i].bot].dropped;
}

static struct sprt test_after(struct tournament *tournament, int series)
{
    struct early_stop *sprt = &tournament->sprt;
    int length = tournament_series_length(tournament);
    const struct fixture *games = tournament_series(tournament, series, 0);
    double first = tournament_mean(tournament, games, length, 0);
    if (isnan(first))
        return sprt->test;
    sample_add(&sprt->lead, tournament->duel
                                ? first - 0.5
                                : tournament_mean(tournament, games + length, length, 0) - first);
    return (tournament->duel ? sprt_of_points : sprt_of_shots)(sprt->lead, sprt->delta);
}

static void stop_if_known(struct tournament *tournament)
{
    struct sprt *test = &tournament->sprt.test;
    *test = test_after(tournament, tournament_series_played(tournament) - 1);
    if (!tournament->bots[0].started || !tournament->bots[1].started)
        test->verdict = SPRT_UNDECIDED;
    if (test->verdict != SPRT_UNDECIDED || bot_is_left_out(&tournament->bots[0]) ||
        bot_is_left_out(&tournament->bots[1]))
        tournament->fixture_count = tournament->settled;
}

void tournament_settle(struct tournament *tournament)
{
    while (tournament->settled < tournament->fixture_count) {
        struct fixture *next = &tournament->fixtures[tournament->settled];
        if (tournament_has_dropped(tournament, next) && !stands_after_a_drop(tournament, next))
            forfeit(tournament, next);
        else if (next->state == FIXTURE_PLAYED)
            count(tournament, next);
        else
            return;
        tournament->settled++;
        bool have_all_played =
            tournament->settled == tournament_played(tournament) * tournament->pairing_count;
        if (have_all_played && tournament->sprt.delta > 0)
            stop_if_known(tournament);
    }
}

const char *result_name(enum result result)
{
    static const char *const names[RESULT_COUNT] = {"failed", "won", "draw", "lost"};
    return names[result];
}

const char *failure_kind_name(enum failure_kind kind)
{
    static const char *const names[FAILURE_KIND_COUNT] = {
        [FAILURE_OTHER] = "other",          [FAILURE_START] = "did not start",
        [FAILURE_CRASH] = "crash",          [FAILURE_EXIT] = "exit",
        [FAILURE_TIMEOUT] = "timeout",      [FAILURE_MEMORY] = "memory",
        [FAILURE_PROCESSES] = "processes",  [FAILURE_JUNK] = "junk line",
        [FAILURE_UNFINISHED] = "unfinished"};
    return names[kind];
}

void fixture_free_details(struct fixture *fixture)
{
    for (int side = 0; side < 2; side++) {
        buffer_free(&fixture->sides[side].moves);
        json_decref(fixture->sides[side].evidence);
        fixture->sides[side].evidence = NULL;
    }
}

void fixture_free(struct fixture *fixture)
{
    fixture_free_details(fixture);
    free(fixture->sides[0].failure);
    free(fixture->sides[1].failure);
}

void tournament_free(struct tournament *tournament)
{
    for (int i = 0; i < tournament->pairing_count * tournament->games; i++)
        fixture_free(&tournament->fixtures[i]);
    free(tournament->fixtures);
}

/* ---- Seeds ---- */

#define SEED_MASK ((UINT64_C(1) << 53U) - 1)

/* Beyond those of the rules, and those that the built-in bots are seeded from. */
enum { BOT_STREAM = 1000 };

uint64_t seed_draw(void)
{
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        err(EXIT_USAGE, "cannot draw a seed");
    return seed & SEED_MASK;
}

static uint64_t seed_after(uint64_t seed)
{
    return siphash(seed, 0, 0) & SEED_MASK;
}

struct seeds seeds_plan(const struct tournament *tournament)
{
    size_t size = (size_t)tournament->games + 1;
    struct seeds seeds = {calloc(size, sizeof *seeds.by_number), calloc(size, sizeof(bool))};
    if (!seeds.by_number || !seeds.logged)
        err(EXIT_USAGE, "cannot hold the seeds");
    uint64_t next = tournament->seed;
    for (size_t number = 1; number < size; number++) {
        seeds.by_number[number] = tournament->seeded ? next : seed_draw();
        next = seed_after(next);
    }
    return seeds;
}

/* A duel's seed decides no fleet but a built-in bot's, so any logged one will do. */
bool seeds_adopt(struct seeds *seeds, const struct tournament *tournament,
                 const struct fixture *logged)
{
    int number = logged->number;
    if (tournament->fresh_seeds)
        return true;
    if (!tournament->duel && (tournament->seeded || seeds->logged[number]))
        return seeds->by_number[number] == logged->seed;
    seeds->by_number[number] = logged->seed;
    seeds->logged[number] = true;
    return true;
}

static bool has_chain(const struct seeds *seeds, int games)
{
    for (int number = 1; number < games; number++) {
        if (seeds->by_number[number + 1] == seed_after(seeds->by_number[number]))
            return true;
    }
    return false;
}

void seeds_deal(struct seeds *seeds, struct tournament *tournament)
{
    tournament->seeds_known =
        !tournament->seeded && !tournament->duel && has_chain(seeds, tournament->games);
    for (int i = 0; i < tournament->fixture_count; i++) {
        struct fixture *fixture = &tournament->fixtures[i];
        if (fixture->logged)
            continue;
        fixture->seed = seeds->by_number[fixture->number];
        fixture->series_seed =
            seeds->by_number[fixture->number - tournament_place_in_series(tournament, fixture)];
    }
    if (!tournament->seeded)
        tournament->seed = seeds->by_number[1];
    free(seeds->by_number);
    free(seeds->logged);
}

/* Alone, a bot gets the same wherever it stands in the list. In a duel no two may share one. */
uint32_t seed_for_bot(const struct tournament *tournament, const struct fixture *fixture, int side)
{
    uint64_t place = tournament->duel ? (uint64_t)fixture->sides[side].bot : 0;
    return (uint32_t)siphash(fixture->seed, BOT_STREAM, place) & INT32_MAX;
}
