/* The habits that are clear enough to tell a player of. Each count of the player's fleets is set
 * against the same count of a sample of uniformly random fleets. */
#include "protocol/strategy/learning.h"

enum { SAMPLES = 400, SAMPLE_TRIES = 8000, FEWEST_SAMPLES = 30, QUARTERS = 4 };

/* About a dozen habits are tested after every game, so each must be very unlikely by chance. */
static const double MOST_CHANCE = 1e-4;

struct fleet_counts {
    int games, ships;
    int headed; /* the ships that are longer than a square */
    int on_edge, across, touching;
    int in_quarter[QUARTERS];
};

/* The clearest two observations so far, and how likely each would be by chance. */
struct notices {
    int count;
    struct observation *found;
    double chances[2];
};

static bool has_ships_touching(const struct rules *rules, const struct fleet *fleet)
{
    struct rules stricter = *rules;
    stricter.touch = TOUCH_CORNERS;
    return fleet_misplaced(&stricter, fleet) != NO_SHIP;
}

/* A ship whose middle is on a line between quarters is in none. */
static void count_fleet(struct fleet_counts *counts, const struct rules *rules,
                        const struct fleet *fleet)
{
    counts->games++;
    counts->touching += has_ships_touching(rules, fleet);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct rectangle at = rectangle_of_ship(rules, fleet, ship);
        int below = at.top + at.bottom + 1 - rules->rows;
        int beyond = at.left + at.right + 1 - rules->columns;
        counts->ships++;
        counts->headed += rules->lengths[ship] > 1;
        counts->across += at.right > at.left;
        counts->on_edge += touches_rim(rules, at);
        counts->in_quarter[2 * (below > 0) + (beyond > 0)] += below != 0 && beyond != 0;
    }
}

/* Counts a sample of random fleets, and returns about how many legal fleets there are. */
static double sample_fleets(struct fleet_counts *counts, const struct rules *rules)
{
    struct rng rng = rng_start(0, STREAM_HINTS);
    int tries = 0;
    for (; tries < SAMPLE_TRIES && counts->games < SAMPLES; tries++) {
        struct fleet fleet = {0};
        if (fleet_complete_with(rules, &fleet, &rng, position_at_random, 1))
            count_fleet(counts, rules, &fleet);
    }
    double fleets = (double)greater(counts->games, 1) / tries;
    for (int ship = 0; ship < rules->ship_count; ship++)
        fleets *= position_count(rules, ship);
    return fleets;
}

/* The binomial chance of `seen` or more. */
static double chance_of_as_many(int seen, int out_of, double rate)
{
    if (rate >= 1 || seen <= rate * out_of)
        return 1;
    double term = 1;
    for (int i = 0; i < out_of; i++)
        term *= i < seen ? rate * (out_of - i) / (seen - i) : 1 - rate;
    double sum = 0;
    for (int count = seen; count <= out_of; count++) {
        sum += term;
        term *= rate / (1 - rate) * (out_of - count) / (count + 1);
    }
    return sum;
}

static void offer(struct notices *notices, struct observation observation, double chance)
{
    if (chance > MOST_CHANCE || (notices->count == 2 && chance >= notices->chances[1]))
        return;
    int place = lesser(notices->count, 1);
    notices->count = place + 1;
    if (place == 1 && chance < notices->chances[0]) {
        notices->found[1] = notices->found[0];
        notices->chances[1] = notices->chances[0];
        place = 0;
    }
    notices->found[place] = observation;
    notices->chances[place] = chance;
}

/* The sample's rate is raised a little, so that a lucky sample does not make a habit of nothing. */
static void test(struct notices *notices, struct observation observation, int sampled,
                 int sample_size)
{
    double rate = (sampled + 6.0) / (sample_size + 6.0);
    offer(notices, observation, chance_of_as_many(observation.seen, observation.out_of, rate));
}

static void test_both_ways(struct notices *notices, struct observation observation,
                           enum observation_kind opposite, int sampled, int sample_size)
{
    test(notices, observation, sampled, sample_size);
    observation.kind = opposite;
    observation.seen = observation.out_of - observation.seen;
    test(notices, observation, sample_size - sampled, sample_size);
}

static void test_placing(struct notices *notices, const struct rules *rules,
                         const struct fleet_counts *real, const struct fleet_counts *sample)
{
    test_both_ways(notices,
                   (struct observation){OBSERVED_EDGE, real->on_edge, real->ships, NO_SQUARE},
                   OBSERVED_INLAND, sample->on_edge, sample->ships);
    test_both_ways(notices,
                   (struct observation){OBSERVED_TOGETHER, real->touching, real->games, NO_SQUARE},
                   OBSERVED_APART, sample->touching, sample->games);
    test_both_ways(notices,
                   (struct observation){OBSERVED_ACROSS, real->across, real->headed, NO_SQUARE},
                   OBSERVED_DOWN, sample->across, sample->headed);
    int best = 0;
    int sampled = 0;
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        best = real->in_quarter[quarter] > real->in_quarter[best] ? quarter : best;
        sampled += sample->in_quarter[quarter];
    }
    int corner =
        square_at((struct location){best / 2 * (rules->rows - 1), best % 2 * (rules->columns - 1)});
    test(notices,
         (struct observation){OBSERVED_QUARTER, real->in_quarter[best], real->ships, corner},
         sampled / QUARTERS, sample->ships);
}

static void test_repeats(struct notices *notices, const struct habits *habits, double fleets)
{
    int games = habits_remembered(habits);
    int repeats = 0;
    for (int game = 0; game < games; game++) {
        int earlier = game + 1;
        while (earlier < games &&
               !fleets_are_equal(&habits->fleets[game], &habits->fleets[earlier]))
            earlier++;
        repeats += earlier < games;
    }
    offer(notices, (struct observation){OBSERVED_REPEATS, repeats, games - 1, NO_SQUARE},
          chance_of_as_many(repeats, games - 1, games / fleets));
}

static void test_openings(struct notices *notices, const struct habits *habits)
{
    uint8_t times[SQUARE_LIMIT] = {0};
    struct observation best = {OBSERVED_OPENING, 0, 0, NO_SQUARE};
    for (int game = 0; game < habits_remembered(habits); game++) {
        int square = habits->openings[game];
        best.out_of += square != NO_OPENING;
        if (square != NO_OPENING && ++times[square] > best.seen) {
            best.seen = times[square];
            best.square = square;
        }
    }
    int squares = rules_squares(&habits->rules);
    offer(notices, best, squares * chance_of_as_many(best.seen, best.out_of, 1.0 / squares));
}

int habits_notice(const struct habits *habits, struct observation found[2])
{
    const struct rules *rules = &habits->rules;
    struct notices notices = {.found = found};
    struct fleet_counts real = {0};
    struct fleet_counts sample = {0};
    if (habits->games < 2)
        return 0;
    for (int game = 0; game < habits_remembered(habits); game++)
        count_fleet(&real, rules, &habits->fleets[game]);
    double fleets = sample_fleets(&sample, rules);
    if (sample.games > 0)
        test_repeats(&notices, habits, fleets);
    if (sample.games >= FEWEST_SAMPLES)
        test_placing(&notices, rules, &real, &sample);
    test_openings(&notices, habits);
    return notices.count;
}
