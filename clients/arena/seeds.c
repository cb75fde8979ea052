#include "clients/arena/seeds.h"

#include "protocol/base/base.h"
#include "protocol/games/rng.h"

#include <err.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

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
