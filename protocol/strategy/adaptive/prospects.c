#include "protocol/strategy/adaptive/prospects.h"

enum { STEP_LIMIT = 150000 };

struct enumeration {
    struct prospects *prospects;
    const struct knowledge *knowledge;
    const struct blended_beliefs *beliefs;
    struct squares taken;
    int steps_left;
};

static double explain(struct enumeration *enumeration, int hit, unsigned ships, double weight);

static void toggle(struct squares *set, struct position position, int length)
{
    for (int i = 0; i < length; i++) {
        struct location at = square_location(position_square(position, i));
        set->rows[at.row] ^= UINT32_C(1) << (unsigned)at.column;
    }
}

static double try_position(struct enumeration *enumeration, int hit, unsigned ships, double weight,
                           int ship, struct position position)
{
    const struct rules *rules = &enumeration->knowledge->rules;
    int length = rules->lengths[ship];
    weight *= enumeration->beliefs->weights[ship][number_of_position(rules, ship, position)];
    enumeration->steps_left--;
    if (weight <= 0)
        return 0;
    enumeration->steps_left -= length;
    for (int i = 0; i < length; i++) {
        if (squares_has(&enumeration->taken, position_square(position, i)))
            return 0;
    }
    toggle(&enumeration->taken, position, length);
    double ways = explain(enumeration, hit + 1, ships & ~ship_bit(ship), weight);
    toggle(&enumeration->taken, position, length);
    for (int i = 0; i < length; i++)
        enumeration->prospects->wounded[position_square(position, i)] += ways;
    return ways;
}

static double try_ship(struct enumeration *enumeration, int hit, unsigned ships, double weight,
                       int ship)
{
    const struct rules *rules = &enumeration->knowledge->rules;
    int square = enumeration->knowledge->hits[hit].square;
    struct location at = square_location(square);
    int length = rules->lengths[ship];
    double ways = 0;
    for (int back = 0; back < length && enumeration->steps_left > 0; back++) {
        if (back <= at.column && at.column - back + length <= rules->columns)
            ways += try_position(enumeration, hit, ships, weight, ship,
                                 position_at(square - back, ACROSS));
        if (length > 1 && back <= at.row && at.row - back + length <= rules->rows)
            ways += try_position(enumeration, hit, ships, weight, ship,
                                 position_at(square - back * DOWN, DOWN));
    }
    return ways;
}

static double leave_untouched(struct prospects *prospects, unsigned ships, double weight)
{
    for (unsigned left = ships; left != 0; left &= left - 1)
        weight *= prospects->clear[__builtin_ctz(left)];
    for (unsigned left = ships; left != 0; left &= left - 1)
        prospects->untouched[__builtin_ctz(left)] += weight;
    return weight;
}

/* The weight of all the fleets in which `ships` explain the hits from this one on. */
static double explain(struct enumeration *enumeration, int hit, unsigned ships, double weight)
{
    const struct knowledge *knowledge = enumeration->knowledge;
    while (hit < knowledge->hit_count &&
           squares_has(&enumeration->taken, knowledge->hits[hit].square))
        hit++;
    if (hit == knowledge->hit_count)
        return leave_untouched(enumeration->prospects, ships, weight);
    double ways = 0;
    for (unsigned left = ships; left != 0; left &= left - 1)
        ways += try_ship(enumeration, hit, ships, weight, __builtin_ctz(left));
    return ways;
}

static void spread_untouched(struct prospects *prospects, const struct rules *rules, int ship,
                             const struct position_state *states, const float *weights)
{
    for (int number = position_count(rules, ship) - 1; number >= 0; number--) {
        if (weights[number] <= 0 || states[number].hits > 0)
            continue;
        struct position position = position_numbered(rules, ship, number);
        double chance = weights[number] * prospects->untouched[ship] / prospects->clear[ship];
        for (int i = 0; i < rules->lengths[ship]; i++)
            prospects->unfound[position_square(position, i)] += chance;
    }
}

bool prospects_work_out(struct prospects *prospects, const struct knowledge *knowledge,
                        const struct leeway *leeway, const struct blended_beliefs *beliefs)
{
    const struct rules *rules = &knowledge->rules;
    *prospects = (struct prospects){0};
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int number = position_count(rules, ship) - 1; number >= 0; number--)
            prospects->clear[ship] +=
                leeway->states[ship][number].hits == 0 ? beliefs->weights[ship][number] : 0;
    }
    struct enumeration enumeration = {.prospects = prospects,
                                      .knowledge = knowledge,
                                      .beliefs = beliefs,
                                      .steps_left = STEP_LIMIT / (1 + knowledge->run)};
    double total = explain(&enumeration, 0, rules_all_ships(rules), 1);
    if (total <= 0 || enumeration.steps_left <= 0)
        return false;
    for (int square = 0; square < rules->rows * ROW_STRIDE; square++)
        prospects->wounded[square] =
            squares_has(&knowledge->fired, square) ? 0 : prospects->wounded[square] / total;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        prospects->untouched[ship] /= total;
        spread_untouched(prospects, rules, ship, leeway->states[ship], beliefs->weights[ship]);
    }
    return true;
}
