/* `make layouts`: how quickly and how uniformly random fleets are laid out. */
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/battleship/layout_space.h"
#include "tests/support/layout_rules.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { FLEETS = 10000, WEIGHTED_FLEETS = 2000000, RULE_SETS = 3000, RETIMINGS = 3 };

struct timing {
    double calls, micros, worst;
};

/* For each length, how often a ship of it covers each square. */
struct coverage {
    double weight, squared_weights;
    double covered[LARGEST_SIDE + 1][SQUARE_LIMIT];
};

static double cpu_micros(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Times fleet_complete, or rules_have_layout if `fleet` is NULL. A call that seems the slowest so
 * far is timed again, so that an interruption is not reported as the worst case. */
static bool timed(const struct rules *rules, struct fleet *fleet, int seed, struct timing *timing)
{
    const struct fleet given = fleet ? *fleet : (struct fleet){0};
    double least = INFINITY;
    bool found = false;
    for (int i = 0; i <= RETIMINGS && least > timing->worst; i++) {
        struct rng rng = rng_start((uint64_t)seed, STREAM_OWN_FLEET);
        if (fleet)
            *fleet = given;
        double start = cpu_micros();
        found = fleet ? fleet_complete(rules, fleet, &rng) : rules_have_layout(rules);
        least = fmin(least, cpu_micros() - start);
    }
    *timing =
        (struct timing){timing->calls + 1, timing->micros + least, fmax(timing->worst, least)};
    return found;
}

static void cover(struct coverage *coverage, const struct rules *rules, const struct fleet *fleet,
                  double weight)
{
    coverage->weight += weight;
    coverage->squared_weights += weight * weight;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        int length = rules->lengths[ship];
        for (int i = 0; i < length; i++)
            coverage->covered[length][position_square(fleet->positions[ship], i)] += weight;
    }
}

/* Adds one fleet to the unbiased reference, by importance sampling. Each ship takes a random free
 * position, and the fleet is weighted by the product of the numbers of positions that its ships
 * could choose from. */
static void cover_weighted(struct coverage *coverage, const struct rules *rules, struct dice *dice)
{
    struct free_space space;
    free_space_start(&space, &(struct layout){.rules = rules});
    struct fleet fleet = {0};
    double weight = 1;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct free_positions positions;
        if (!free_positions_find(&space, rules->lengths[ship], &positions))
            return;
        weight *= positions.count;
        uint64_t footprint = free_position_at_random(&positions, dice);
        free_space_take(&space, footprint);
        fleet.positions[ship] = footprint_position(footprint);
    }
    cover(coverage, rules, &fleet, weight);
}

/* Prints the root mean square of the differences in coverage, and then the value that chance alone
 * would give it. */
static void print_difference(const struct coverage *drawn, const struct coverage *uniform)
{
    double variance = 1 / drawn->weight + uniform->squared_weights / pow(uniform->weight, 2);
    double count = 0;
    double squares = 0;
    double by_chance = 0;
    for (int length = 1; length <= LARGEST_SIDE; length++) {
        for (int square = 0; square < SQUARE_LIMIT; square++) {
            double share = uniform->covered[length][square] / uniform->weight;
            count += share > 0;
            squares += pow(drawn->covered[length][square] / drawn->weight - share, 2);
            by_chance += share * (1 - share) * variance;
        }
    }
    printf(" %7.2f%% %8.2f%%\n", 100 * sqrt(squares / count), 100 * sqrt(by_chance / count));
}

static void measure(const char *options)
{
    static struct coverage drawn;
    static struct coverage uniform;
    drawn = uniform = (struct coverage){0};
    struct rules rules = layout_rules_from(options);
    struct timing timing = {0};
    for (int seed = 0; seed < FLEETS; seed++) {
        struct fleet fleet = {0};
        timed(&rules, &fleet, seed, &timing);
        cover(&drawn, &rules, &fleet, 1);
    }
    struct dice dice = {1};
    for (int i = 0; i < WEIGHTED_FLEETS; i++)
        cover_weighted(&uniform, &rules, &dice);
    printf("%-32s %8.0f %8.0f", options, timing.micros / timing.calls, timing.worst);
    print_difference(&drawn, &uniform);
}

static void measure_many(const char *title, struct rules (*make_rules)(struct dice *))
{
    struct dice dice = {1};
    struct timing checks = {0};
    struct timing fleets = {0};
    int accepted = 0;
    for (int seed = 0; seed < RULE_SETS; seed++) {
        struct rules rules = make_rules(&dice);
        struct fleet fleet = {0};
        accepted += timed(&rules, NULL, seed, &checks);
        timed(&rules, &fleet, seed, &fleets);
        for (int ship = 1 + seed % 3; ship < MOST_SHIPS; ship++)
            fleet.positions[ship] = (struct position){0};
        timed(&rules, &fleet, seed + RULE_SETS, &fleets);
    }
    printf("%-32s %8.0f %8.0f   %d of %d accepted, each in %.0f us at most\n", title,
           fleets.micros / fleets.calls, fleets.worst, accepted, RULE_SETS, checks.worst);
}

int main(void)
{
    printf("%-32s %8s %8s %8s %9s\n", "rules", "mean us", "worst us", "error", "by chance");
    measure("classic");
    measure("russian");
    measure("german");
    measure("russian size=8");
    measure("german size=6 touch=yes");
    measure_many("any rules", layout_rules_at_random);
    measure_many("tight fleets that fit", layout_rules_that_fit);
    return 0;
}
