/* The fleet, hidden where the player searches late. */
#include "protocol/strategy/adaptive/habits.h"
#include "protocol/strategy/strategy.h"

enum { MOST_TRIES = 200 };

/* These were tuned by playing duels. Sharper hiding would cost the expert more, but would be a
 * habit worth learning. */
enum {
    WARMTH = 10,   /* added to a position's mean heat... */
    SHARPNESS = 4, /* ...and its weight falls with this power of the sum */
};

static double shelter_of(const struct habits *habits, int ship, struct position position)
{
    int length = habits->rules.lengths[ship];
    int heat = 0;
    for (int i = 0; i < length; i++)
        heat += habits->heat[rules_index_of(&habits->rules, position_square(position, i))];
    double coolness = WARMTH / (WARMTH + (double)heat / length);
    double shelter = 1;
    for (int i = 0; i < SHARPNESS; i++)
        shelter *= coolness;
    return shelter;
}

/* For each ship, the running sum of its positions' weights. */
struct shelters {
    float up_to[MOST_SHIPS][POSITIONS_OF_A_SHIP];
};

static struct position draw_shelter(const float *up_to, const struct rules *rules, int ship,
                                    struct rng *rng)
{
    int low = 0;
    int high = position_count(rules, ship) - 1;
    double mark = (double)up_to[high] * rng_below(rng, 1 << 24) / (1 << 24);
    while (low < high) {
        int middle = (low + high) / 2;
        if (up_to[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return position_numbered(rules, ship, low);
}

static bool try_shelters(const struct shelters *shelters, const struct rules *rules,
                         struct fleet *fleet, struct rng *rng)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        fleet->positions[ship] = draw_shelter(shelters->up_to[ship], rules, ship, rng);
        if (fleet_obstacle(rules, fleet, ship, fleet->positions[ship]) != NO_SHIP) {
            *fleet = (struct fleet){0};
            return false;
        }
    }
    return true;
}

bool adaptive_deploy(const struct habits *habits, struct fleet *fleet, struct rng *rng)
{
    const struct rules *rules = &habits->rules;
    struct shelters shelters;
    if (position_count(rules, 0) == 0)
        return false;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        double sum = 0;
        for (int number = 0; number < position_count(rules, ship); number++) {
            sum += shelter_of(habits, ship, position_numbered(rules, ship, number));
            shelters.up_to[ship][number] = (float)sum;
        }
    }
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (try_shelters(&shelters, rules, fleet, rng))
            return true;
    }
    return strategies[STRATEGY_EXPERT].deploy(rules, fleet, rng);
}
